// What the tests and checks show of a piece of work as a whole. Paths here are absolute.

import { z } from 'zod';
import type { Unreached } from '../runners/runner.ts';
import type { CheckObstacle, Introduced, Weakening } from './checks.ts';
import type { Failure, LeftOut, Note, Obstacle } from './findings.ts';
import type { NamedTest } from './verdict.ts';

export const REMARK_KINDS = ['linesNotRun', 'testsPassingBefore', 'changesUnnoticed'] as const;
export type RemarkKind = (typeof REMARK_KINDS)[number];

const placeSchema = z.object({ file: z.string(), line: z.number() });

/** Where green is thin evidence. None of it sends an agent back. */
export const remarksSchema = z.object({
  /** How many changed lines were looked at for `linesNotRun`. */
  linesExamined: z.number(),
  linesNotRun: z.array(placeSchema),
  testsPassingBefore: z.array(z.object({ name: z.string(), file: z.string() })),
  changesUnnoticed: z.array(placeSchema),
  /** The lists that may lack something, since a trial had no time or gave no sound result. */
  incomplete: z.array(z.enum(REMARK_KINDS)),
});
export type Remarks = z.infer<typeof remarksSchema>;

export const NO_REMARKS: Remarks = {
  linesExamined: 0,
  linesNotRun: [],
  testsPassingBefore: [],
  changesUnnoticed: [],
  incomplete: [],
};

/** A test that still passes, and no longer enters some of what it did. */
export const blindedSchema = z.object({
  unit: z.string(),
  name: z.string(),
  file: z.string().optional(),
  marks: z.array(z.string()),
});
export type BlindedTest = z.infer<typeof blindedSchema>;

export interface Review {
  /** Those that the work caused. */
  failures: Failure[];
  /** Those that nothing shows to be older than the work. */
  unproven: Failure[];
  /** The agent's own tests, which it left green. */
  brokenByOthers: Failure[];
  /** Those that fail without the work too. */
  oldFailures: Failure[];
  /** Those of them that did not when the whole suite last ran. */
  turnedRed: Failure[];
  /** The ids of the changes that most likely caused the failures. */
  likely: string[];
  /** The tests that passed in whole suites. None are counted if no test reached the work. */
  passed: number;
  /** The commands that passed, and have no result per test. */
  passedCommands: string[];
  obstacle?: Obstacle;
  unreached: Unreached[];
  leftOut: LeftOut[];
  /** A suite with no result per test was red before and still is. */
  wasRedAsAWhole: boolean;
  lost: NamedTest[];
  changedExpectations: NamedTest[];
  blinded: BlindedTest[];
  /** The tools that found nothing, and those that found only what was there before. */
  passedChecks: string[];
  unchangedChecks: string[];
  /** The type and lint errors that the work added. */
  introduced: Introduced[];
  checkObstacles: CheckObstacle[];
  weakenings: Weakening[];
  /** What the work did to the way in which tests are run, if no verdict has told that. */
  notes: Note[];
  remarks: Remarks;
}

/** These leave nothing unchecked that the person would want checked. */
const HARMLESS: readonly Obstacle['kind'][] = ['not-needed', 'off', 'nested', 'unreached', 'left-out'];

export function isUnchecked({ obstacle }: Pick<Review, 'obstacle'>): boolean {
  return !!obstacle && !HARMLESS.includes(obstacle.kind);
}

export function isSwitchedOff({ obstacle }: Review): boolean {
  return obstacle?.kind === 'off' || obstacle?.kind === 'nested';
}

export function outcomeOf(review: Review): 'red' | 'unverified' | 'green' {
  if (review.failures.length + review.introduced.length > 0) return 'red';
  const hasNotRun =
    isUnchecked(review) ||
    isSwitchedOff(review) ||
    review.checkObstacles.some(
      ({ kind }) => kind === 'timeout' || kind === 'own-fault' || kind === 'changed-meanwhile',
    );
  return hasNotRun || review.unproven.length > 0 || review.wasRedAsAWhole ? 'unverified' : 'green';
}
