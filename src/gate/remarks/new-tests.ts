// Which new tests pass on the code as it was, although they enter what the work changed.

import { impactOf } from '../../ledger/impact.ts';
import { holdsAny, type Ledger } from '../../ledger/ledger.ts';
import type { Remarks } from '../../model/review.ts';
import type { Mark, TestId } from '../../runners/runner.ts';
import { without } from '../../system/collections.ts';
import { testEditsOf } from '../test-edits/test-edits.ts';
import { isRunOf } from '../test-edits/test-names.ts';
import { type CodeChange, textWithout } from './code-changes.ts';
import type { Trials } from './trials.ts';

type NewTest = Remarks['testsPassingBefore'][number];

/** Undefined if the trial could not tell. */
export async function findPassingBefore(
  trials: Trials,
  changes: readonly CodeChange[],
): Promise<NewTest[] | undefined> {
  const { ledger, planned } = trials;
  const { suite } = planned;
  if (changes.length === 0 || !suite.outline) return [];
  const changed = changes.map((file) => impactOf(file, ledger, suite, true));
  // Where functions were edited, it is not enough to load their file.
  const marks = changed.flatMap(({ functions, marks }) => (functions.length > 0 ? functions : marks));
  const candidates = testEditsOf(planned)
    .revisions.flatMap(({ path, before, after }) =>
      // Tests in different blocks may share a title. They then count together, which the old ones cannot make untrue.
      [...new Set(without(after.tests, before.tests, ({ name }) => name).map(({ name }) => name))].map((name) => ({
        name,
        file: path,
      })),
    )
    .map((test) => ({ test, runs: passingRunsOf(test, ledger, marks) }))
    .filter(({ runs }) => runs.length > 0);
  if (candidates.length === 0) return [];

  const units = [...new Set(candidates.flatMap(({ runs }) => runs.map(({ unit }) => unit)))];
  const variants = changes.map((change) => ({ path: change.path, text: textWithout(change, change.hunks) }));
  const idOf = ({ file, name }: NewTest): string => `${file}\n${name}`;
  const passing = await trials.run(
    { kind: 'testsPassingBefore', variants, scope: { kind: 'units', units } },
    (results) => {
      const passes = ({ unit, name }: TestId): boolean =>
        results.tests.some((test) => test.unit === unit && test.name === name && test.status === 'passed');
      return candidates.filter(({ runs }) => runs.every(passes)).map(({ test }) => idOf(test));
    },
  );
  return passing && candidates.map(({ test }) => test).filter((test) => passing.includes(idOf(test)));
}

/** All its cases, if they pass now and one of them may enter one of `marks`. */
function passingRunsOf({ name, file }: NewTest, ledger: Ledger, marks: readonly Mark[]): TestId[] {
  const enters = holdsAny(ledger, marks);
  const runs = ledger.units.flatMap((unit) =>
    unit.tests
      .filter(
        (test) => test.status !== 'skipped' && (test.file ?? unit.file ?? file) === file && isRunOf(name, test.name),
      )
      .map((test) => ({
        ...test,
        unit: unit.unit,
        mayEnter: test.isOpaque || enters(test.marks) || enters(unit.marks),
      })),
  );
  return runs.every(({ status }) => status === 'passed') && runs.some(({ mayEnter }) => mayEnter) ? runs : [];
}
