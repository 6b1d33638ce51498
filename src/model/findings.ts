// The evidence behind a verdict. Paths here are absolute.

import { z } from 'zod';
import type { Span } from '../languages/syntax-node.ts';
import type { Place, SuggestedCommand, Unreached } from '../runners/runner.ts';
import { type NamedTest, NO_TESTS, type TestSummary } from './verdict.ts';

export const failureSchema = z.object({
  /** The same for the same test, or the same unit that does not build, in every run. */
  key: z.string(),
  kind: z.enum(['test', 'build', 'hang']),
  unit: z.string(),
  name: z.string(),
  file: z.string().optional(),
  line: z.number().optional(),
  message: z.string().optional(),
  /** Where in the project's own code it went wrong. A build may have several errors. */
  origins: z.array(z.object({ file: z.string(), line: z.number() })),
});
export type Failure = z.infer<typeof failureSchema>;

/** A failure that only shows that a step is not finished. */
export interface Unfinished extends Failure {
  left: 'names' | 'snapshot-test' | 'text' | 'open-block';
  /** The text that the change rewrote, and the lines of all tests that still have it. */
  expected?: { text: string; places: (Place & { test?: Span })[] };
  /** Its message does not point to the change. */
  isUnexplained?: boolean;
}

/** What an unfinished step has left to do. */
export interface Remaining {
  /** Names that are gone, or whose signature changed. */
  names: string[];
  areGone: boolean;
  /** Where they are still used. */
  places: Place[];
  /** Names that the step uses, and that are nowhere declared. Only those that no failure gives. */
  undeclared?: string[];
  /** Updates the stored snapshots. */
  updateCommand?: SuggestedCommand;
}

/** A call of a changed function, with its result on the new bytes and on the old. The values are masked. */
export interface DifferingCall {
  name: string;
  args: string[];
  result: string;
  oldResult: string;
}

export interface Findings extends TestSummary {
  broken: Failure[];
  /** The first that one of the `broken` tests made. */
  differingCall?: DifferingCall;
  alreadyFailing: Failure[];
  newFailing: Failure[];
  flaky: Failure[];
  /** Failing again and again, but the old bytes could not be tried. */
  unproven: Failure[];
  /** No proof was sought for these, since they revert nothing. */
  unfinished: Unfinished[];
  remaining?: Remaining;
  /** Those of `alreadyFailing` that could not even run before. */
  couldNotRunBefore: Failure[];
  /** Those of `alreadyFailing` that had passed on the old bytes earlier. */
  turnedRed: Failure[];
  changedExpectations: NamedTest[];
  /** The commands that were judged as a whole, having no result per test. */
  wholeCommands: string[];
  /** The changed files that no test compiled, loaded or read. */
  unreached: Unreached[];
  /** The changed functions that no test entered. */
  unentered: string[];
  /** Whether tests that were selected had no run, so that more may be red. */
  isPartial: boolean;
  /** Whether tests are still owed that are not known to enter the change. */
  leavesOthers?: boolean;
  /** Why a tool that gives results per test was judged as a whole. */
  probeFailure?: string;
  obstacle?: Obstacle;
}

/** Why the tests cannot vouch for a change. */
export type Obstacle =
  | { kind: 'not-needed' }
  | { kind: 'off' }
  | { kind: 'untrusted' }
  | { kind: 'no-runner' }
  | { kind: 'no-tests'; command: string }
  | { kind: 'unreached' }
  /** No test ran, for a reason that was there before the change. */
  | { kind: 'unbuilt'; failure: Failure }
  | { kind: 'unstarted'; reason: string }
  | { kind: 'timeout'; seconds: number; running?: string }
  /** The nearest tests have run, and others are owed. Those of a suite that was not even asked have no count. */
  | { kind: 'deferred'; tests?: number; untilStop?: boolean }
  | { kind: 'left-out'; suites: LeftOut[] }
  | DataObstacle
  | { kind: 'changed-meanwhile' }
  /** The work was done on a branch that is no longer checked out. */
  | { kind: 'other-branch' }
  | { kind: 'new-command' }
  | { kind: 'nested' }
  | { kind: 'invalid-settings'; reason: string }
  | { kind: 'unseen'; reason: string }
  | { kind: 'own-fault'; reason: string };

/** The suite waits until the person has said which data it may use. */
export type DataObstacle =
  { kind: 'shared-data'; database: NamedDatabase } | { kind: 'changed-data'; file: ChangedDatabase };

export interface NamedDatabase {
  engine: string;
  name: string;
  variable?: string;
  /** The file that names it. Absent for the caller's environment. */
  file?: string;
  /** Why `env` does not keep the tests from it, if it tries. */
  despite?: 'same-address' | 'overridden';
}

/** An ignored SQLite file that changed during a run. */
export interface ChangedDatabase {
  path: string;
  isRestored: boolean;
  /** Where the version is kept that is not on disk. */
  otherVersion: string;
}

/** A suite, or a step of one, that starts only if a `testCommand` names it. */
export interface LeftOut {
  root: string;
  what: string;
}

/** Why a change that broke something is left on disk. */
export const doubtSchema = z.enum([
  'report-mode',
  'changed-meanwhile',
  'head-moved',
  'version-control',
  'lock-file',
  'outdated-database',
  'long-command',
  'overlap',
  'other-hold',
  'uncopied',
  'ignored-files',
  'moved-in',
  'unproven',
  'unwritable',
]);
export type Doubt = z.infer<typeof doubtSchema>;

export type Decision =
  | { outcome: 'unverified'; obstacle: Obstacle }
  | { outcome: 'held' }
  | { outcome: 'flagged'; doubt: Doubt }
  | { outcome: 'reverted' }
  | { outcome: 'kept'; tests: 'newly-red' | 'already-red' | 'green' };

/** Something that happened beside the tests, and is added to the verdict. */
export type Note =
  | { kind: 'hold-opened'; id: string }
  | { kind: 'hold-closed' }
  | { kind: 'hold-goes-on' }
  | { kind: 'hold-given-up'; steps: number; left: string[] }
  | { kind: 'came-back'; id: string }
  | { kind: 'still-shelved'; id: string }
  | { kind: 'settings-pinned'; path: string }
  | { kind: 'command-changed'; command: string }
  | { kind: 'probe-failed'; reason: string }
  /** Code that the gate does not run still uses a text or a name that the change removed. */
  | { kind: 'stale-text'; text: string; places: Place[] }
  | { kind: 'side-effects'; paths: string[] }
  | { kind: 'not-restored'; paths: string[]; id: string };

export const NO_FINDINGS: Findings = {
  ...NO_TESTS,
  broken: [],
  alreadyFailing: [],
  newFailing: [],
  flaky: [],
  unproven: [],
  unfinished: [],
  couldNotRunBefore: [],
  turnedRed: [],
  changedExpectations: [],
  wholeCommands: [],
  unreached: [],
  unentered: [],
  isPartial: false,
};

/** The failures that a change may have caused. Tests that it wrote are not among them. */
export function redIn({ broken, unproven, unfinished }: Findings): Failure[] {
  return [...broken, ...unproven, ...unfinished];
}

export function ranWhole({ scope, isPartial }: Findings): boolean {
  return scope === 'all' && !isPartial;
}

export function isAboutData(obstacle: Obstacle): obstacle is DataObstacle {
  return obstacle.kind === 'shared-data' || obstacle.kind === 'changed-data';
}
