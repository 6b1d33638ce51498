// A test that an early return, a fixture or a mock has blinded still passes, but no longer enters what it did.

import { holdsAny, type Ledger, positionsIn, type RecordedTest, type RecordedUnit } from '../../ledger/ledger.ts';
import type { BlindedTest } from '../../model/review.ts';
import { LOADED, type Mark, READ, splitMark } from '../../runners/runner.ts';
import { remembered } from '../../system/collections.ts';
import { isTestSupport } from '../plan/relevance.ts';

export interface StepOfTests {
  root: string;
  /** Whether the step changed the product too, which may rightly lead a test elsewhere. */
  changesCode: boolean;
  wasEdited(test: { name: string }): boolean;
}

/** Compares the ledgers from before and after one step. */
export function findBlinded(before: Ledger, after: Ledger, step: StepOfTests): BlindedTest[] {
  const testFiles = new Set(after.units.flatMap((unit) => [unit, ...unit.tests]).map(({ file }) => file));
  const isOfProduct = (mark: Mark): boolean => {
    const { path, name } = splitMark(mark);
    return name !== LOADED && name !== READ && !testFiles.has(path) && !isTestSupport(step.root, path);
  };
  const entered = ({ marks }: Ledger, unit: RecordedUnit, test: RecordedTest): Mark[] =>
    positionsIn(unit.marks + test.marks)
      .flatMap((position) => marks[position] ?? [])
      .filter(isOfProduct);
  const isTraced = (test: RecordedTest): boolean =>
    test.status === 'passed' && test.standing === 'current' && !test.isOpaque;
  // What is computed once and kept is entered by whichever test comes first, so another one now has its mark.
  const isNowAnothers = remembered((mark) => {
    const holds = holdsAny(after, [mark]);
    return after.units.some(({ tests }) => tests.some(({ marks }) => holds(marks)));
  });

  return after.units.flatMap((unit) => {
    const oldUnit = before.units.find((one) => one.unit === unit.unit);
    if (!oldUnit || unit.standing === 'owed') return [];
    return unit.tests.filter(isTraced).flatMap((test) => {
      const old = oldUnit.tests.find(({ name }) => name === test.name);
      if (!old || !isTraced(old) || (old.marks === test.marks && oldUnit.marks === unit.marks)) return [];
      const now = entered(after, unit, test);
      const marks = [...new Set(entered(before, oldUnit, old))].filter((mark) => !now.includes(mark));
      const isBlinded = step.changesCode
        ? step.wasEdited(test) && now.length === 0
        : step.wasEdited(test) || now.length === 0 || !marks.every(isNowAnothers);
      return marks.length > 0 && isBlinded
        ? { unit: unit.unit, name: test.name, file: test.file ?? unit.file, marks }
        : [];
    });
  });
}

/** Whether a later step has neither mended nor removed it. */
export function isStillBlinded({ unit, name, marks }: BlindedTest, ledger: Ledger): boolean {
  const recorded = ledger.units.find((one) => one.unit === unit);
  const test = recorded?.tests.find((one) => one.name === name);
  return !!recorded && !!test && !marks.every((mark) => holdsAny(ledger, [mark])(recorded.marks + test.marks));
}
