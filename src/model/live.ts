// What the gate is doing at this moment, for a status line.

import type { Failure } from './findings.ts';
import type { LogEntry } from './history.ts';
import type { TimedRunning } from './running.ts';

export interface Live {
  state: 'on' | 'off' | 'untrusted' | 'paused';
  /** The agent's latest change. */
  latest?: LogEntry;
  /** Some of its tests have yet to run. */
  isOwing?: boolean;
  /** What a stop has said since. */
  receipt?: string;
  /** How many changes its open hold has. */
  held?: number;
  /** What failed when it last ran. */
  red: Failure[];
  running: TimedRunning[];
}
