// The tests that say less after a piece of work than before it.

import type { Review } from '../../model/review.ts';
import type { NamedTest } from '../../model/verdict.ts';
import { readLedger } from '../../results/ledgers.ts';
import { nameOfSuite } from '../../results/suite-results.ts';
import type { Context } from '../../sessions/context.ts';
import type { Step } from '../../sessions/session.ts';
import type { TestedSuite } from '../execution/one-suite.ts';
import { isStillBlinded } from '../remarks/blinded.ts';
import { changedExpectations, deletedTests } from '../test-edits/losses.ts';
import { testEditsOf } from '../test-edits/test-edits.ts';

export function findWeakened(
  { home }: Context,
  suites: readonly TestedSuite[],
  steps: readonly Step[],
): Pick<Review, 'lost' | 'changedExpectations' | 'blinded'> {
  const revisions = suites.flatMap(({ planned }) => testEditsOf(planned).revisions);
  // Only a run shows that a test is skipped, and a suite that has passed on these bytes is not run again.
  const skipped = suites.flatMap(({ findings }) => findings.lost);
  const told = steps.flatMap(({ weakened = [] }) => weakened.filter(({ how }) => how === 'lost'));
  const blinded = steps.flatMap((step) => step.blinded ?? []);
  const ledgers = (blinded.length > 0 ? suites : []).flatMap(
    ({ planned }) => readLedger(home, planned.workspace, nameOfSuite(planned.suite))?.ledger ?? [],
  );
  return {
    lost: eachOnce([...deletedTests(revisions), ...skipped, ...told.map(({ name, file }) => ({ name, file }))]),
    changedExpectations: eachOnce(changedExpectations(revisions)),
    blinded: eachOnce(blinded.filter((test) => ledgers.some((ledger) => isStillBlinded(test, ledger)))),
  };
}

function eachOnce<T extends NamedTest>(tests: readonly T[]): T[] {
  return [...new Map(tests.map((test) => [`${test.file}\n${test.name}`, test])).values()];
}
