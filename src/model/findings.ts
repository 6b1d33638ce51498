// The evidence behind a verdict. Paths here are absolute.

import { z } from 'zod';
import type { NamedTest, TestSummary } from './verdict.ts';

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

export interface Findings extends TestSummary {
  broken: Failure[];
  alreadyFailing: Failure[];
  newFailing: Failure[];
  flaky: Failure[];
  /** Failing again and again, but the old bytes could not be tried. */
  unproven: Failure[];
  /** Those of `alreadyFailing` that could not even run before. */
  uncovered: Failure[];
  changedExpectations: NamedTest[];
  /** The commands that were judged as a whole, having no result per test. */
  wholeCommands: string[];
  obstacle?: Obstacle;
}

/** Why the tests cannot vouch for a change. */
export type Obstacle =
  | { kind: 'inert' }
  | { kind: 'off' }
  | { kind: 'untrusted' }
  | { kind: 'no-runner' }
  | { kind: 'no-tests'; command: string }
  | { kind: 'unreached' }
  | { kind: 'unstarted'; reason: string }
  | { kind: 'timeout'; seconds: number; running?: string }
  | { kind: 'changed-meanwhile' }
  | { kind: 'new-command' }
  | { kind: 'nested' }
  | { kind: 'invalid-settings'; reason: string }
  | { kind: 'unseen'; reason: string }
  | { kind: 'own-fault'; reason: string };

/** Why a change that broke something is left on disk. */
export const doubtSchema = z.enum([
  'report-mode',
  'changed-meanwhile',
  'head-moved',
  'version-control',
  'lock-file',
  'long-command',
  'overlap',
  'other-hold',
  'uncopied',
  'ignored-files',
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
  | { kind: 'still-shelved'; id: string }
  | { kind: 'judge-pinned'; path: string }
  | { kind: 'command-changed'; command: string }
  | { kind: 'not-restored'; paths: string[]; id: string };

export const NO_FINDINGS: Findings = {
  scope: 'none',
  ran: 0,
  passed: 0,
  broken: [],
  alreadyFailing: [],
  newFailing: [],
  flaky: [],
  fixed: [],
  lost: [],
  unproven: [],
  uncovered: [],
  changedExpectations: [],
  wholeCommands: [],
};
