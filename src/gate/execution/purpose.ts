import type { UnjudgedCommands } from '../../sessions/session.ts';

/** Why tests are run. */
export type Purpose =
  /** A verdict on one change, from the tests that it can affect. `waitMs` is for those beyond the nearest. */
  | { kind: 'change'; hold?: string; allowsUnfinished: boolean; waitMs: number }
  /** The next of the tests that are owed for the changes since `since`. A commit `isAwaited`. */
  | { kind: 'background'; since: number; isFirst: boolean; isAwaited?: boolean }
  /** Every test, against the tree as it was when the agent's work began, at `since`. Its steps' own runs left some files `unreached`. */
  | { kind: 'stop'; since: number; unjudged: readonly UnjudgedCommands[]; unreached: readonly string[] };

/** One broken test settles a revert. A hold and the stop gate have to name all that is red. */
export function needsAllFailures(purpose: Purpose): boolean {
  return purpose.kind === 'stop' || isInHold(purpose);
}

export function isInHold(purpose: Purpose): boolean {
  return purpose.kind === 'change' && purpose.hold !== undefined;
}

/** The commands that ran in this workspace and got no verdict. Only a stop looks at them. */
export function unjudgedIn(purpose: Purpose, workspace: { root: string }): UnjudgedCommands | undefined {
  return purpose.kind === 'stop' ? purpose.unjudged.find(({ root }) => root === workspace.root) : undefined;
}
