// What each test of a suite reached when it last ran, how long it took, and whether that result still stands.

import { z } from 'zod';
import type { Mark, TestId } from '../runners/runner.ts';

/** `owed`: something that it reached has changed. That chooses what runs after an edit, and excuses nothing at the stop. */
const standingSchema = z.enum(['current', 'owed']);

/** Positions in the ledger's `marks`, each with a space on both sides. As numbers they take ten times longer to read. */
export type MarkSet = string;

const testSchema = z.object({
  name: z.string(),
  /** Given if it is not the file of its unit. */
  file: z.string().optional(),
  ms: z.number(),
  status: z.enum(['passed', 'failed', 'skipped']),
  standing: standingSchema,
  marks: z.string(),
  /** Its marks do not show all that it reached. */
  isOpaque: z.boolean().optional(),
});
export type RecordedTest = z.infer<typeof testSchema>;

const unitSchema = z.object({
  unit: z.string(),
  /** The file of its first test. */
  file: z.string().optional(),
  ms: z.number(),
  /** Of its build, and of the list of its tests. */
  standing: standingSchema,
  hasFault: z.boolean().optional(),
  sparesByFile: z.boolean().optional(),
  /** These count for each of its tests. */
  marks: z.string(),
  tests: z.array(testSchema),
});
export type RecordedUnit = z.infer<typeof unitSchema>;

export const ledgerSchema = z.object({
  marks: z.array(z.string()),
  /** What any test may depend on. */
  shared: z.string(),
  /** Whether `units` are all that the suite has. */
  isComplete: z.boolean(),
  units: z.array(unitSchema),
});
export type Ledger = z.infer<typeof ledgerSchema>;

export const BLANK_LEDGER: Ledger = { marks: [], shared: '', isComplete: false, units: [] };

export function unknownUnit(unit: string): RecordedUnit {
  return { unit, ms: 0, standing: 'owed', marks: '', tests: [] };
}

export function markSetOf(positions: Iterable<number>): MarkSet {
  return ` ${[...positions].map((position) => position.toString(36)).join(' ')} `;
}

export function positionsIn(set: MarkSet): number[] {
  return set.match(/\w+/g)?.map((word) => Number.parseInt(word, 36)) ?? [];
}

/** Gives the test of whether a set holds any of `wanted`. */
export function holdsAny({ marks }: Ledger, wanted: readonly Mark[]): (set: MarkSet) => boolean {
  const names = new Set(wanted);
  const words = marks.flatMap((mark, position) => (names.has(mark) ? position.toString(36) : []));
  const pattern = new RegExp(` (?:${words.join('|')}) `);
  return (set) => words.length > 0 && pattern.test(set);
}

/** All that is on record of one file. */
export function marksOf({ marks }: Ledger, path: string): Mark[] {
  return marks.filter((mark) => mark.startsWith(path) && mark.lastIndexOf(' ') === path.length);
}

/** Whether a result that still stands shows that tests reach one of `marks`. */
export function isReached(ledger: Ledger, marks: readonly Mark[]): boolean {
  const holds = holdsAny(ledger, marks);
  const standsFor = (unit: RecordedUnit): boolean => {
    const isOfUnit = holds(unit.marks) || holds(ledger.shared);
    return unit.tests.some(
      (test) => test.standing !== 'owed' && test.status !== 'skipped' && (isOfUnit || holds(test.marks)),
    );
  };
  return ledger.units.some(standsFor);
}

export function findTest({ units }: Ledger, { unit, name }: TestId): RecordedTest | undefined {
  return units.find((one) => one.unit === unit)?.tests.find((test) => test.name === name);
}
