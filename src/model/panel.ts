// Where the work stands: one model, told to agents, shown to people and printed by `context --json`.

import type { Todo } from './todo.ts';
import type { NamedTest, Outcome } from './verdict.ts';

export interface Panel {
  /** What failed when it last ran. */
  red: NamedTest[];
  hold: { changes: number; red: boolean } | null;
  /** Newest first. */
  shelf: PanelChange[];
  /** The latest changes that are on disk, newest first. */
  recent: PanelChange[];
  /** Those that are not completed. */
  todos: Todo[];
}

export interface PanelChange {
  id: string;
  outcome: Outcome;
  paths: string[];
}
