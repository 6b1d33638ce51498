// What programs see of past changes: the output of `show`, `log` and `status` with `--json`.

import type { Outcome, Verdict } from './verdict.ts';

/** A past verdict whose `text` is one page of that verdict, its diff and its log. */
export interface Shown extends Verdict {
  page: number;
  pages: number;
}

export interface LogEntry {
  id: string;
  /** ISO 8601. */
  time: string;
  outcome: Outcome;
  /** Where the change is now. One that was resumed or taken back lives on under a new id. */
  place: 'disk' | 'shelf' | 'resumed' | 'taken-back';
  paths: string[];
}

/** A change with its verdict, from which a person is told more than a program. */
export interface LoggedChange {
  entry: LogEntry;
  verdict: Verdict;
}

/** Sums over the changes that the history still holds. */
export interface Totals {
  changes: number;
  kept: number;
  reverted: number;
  seconds: number;
  estimatedTokensSaved: number;
}
