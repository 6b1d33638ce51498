// A failure that is found after the answer. Its steps go on owing tests until it has been told, so if the next edit
// outdates the news, the next worker finds out whether it still fails.

import { History } from '../../history/records.ts';
import { impactOf } from '../../ledger/impact.ts';
import { BLANK_LEDGER, findTest, holdsAny } from '../../ledger/ledger.ts';
import type { Failure } from '../../model/findings.ts';
import { nameOfSuite } from '../../results/suite-results.ts';
import type { Context } from '../../sessions/context.ts';
import type { NewsOf } from '../../sessions/inbox.ts';
import type { Step } from '../../sessions/session.ts';
import type { Evidence } from '../execution/gathering.ts';
import type { TestedSuite } from '../execution/one-suite.ts';
import { withText } from '../plan/test-plan.ts';

type LateFailure = NewsOf<'late-failure'>;

/** Gives whether there were any. */
export function leaveLateFailures(context: Context, { suites }: Evidence, steps: readonly Step[]): boolean {
  const found = suites.flatMap((tested): LateFailure[] => {
    const { workspace, suite, snapshot } = tested.planned;
    const { broken, unproven, newFailing } = tested.findings;
    const suspected = [...broken, ...unproven, ...newFailing];
    if (suspected.length === 0) return [];
    // The verdicts have named these, such as the tests that a step wrote ahead of their code.
    const told = new Set(
      steps.flatMap(({ id }) => [...new History(workspace.store).recent(id)]).flatMap((one) => one.failures),
    );
    const failures = suspected.filter(({ key }) => !told.has(key));
    if (failures.length === 0) return [];
    const isProven = failures.every((failure) => broken.includes(failure));
    const causes = causesOf(context, failures, tested, steps);
    return [
      {
        kind: 'late-failure',
        root: workspace.root,
        snapshot,
        suite: nameOfSuite(suite),
        failures,
        isProven,
        tested: steps.map(({ id }) => id),
        causes,
      },
    ];
  });
  for (const news of found) context.session.inbox.put(news, JSON.stringify(news.suite));
  return found.length > 0;
}

/** The ids of the owing steps that changed what a failing test reaches. If the ledger shows none, of all. */
function causesOf(
  context: Context,
  failures: readonly Failure[],
  { planned, ledger = BLANK_LEDGER }: TestedSuite,
  steps: readonly Step[],
): string[] {
  const reached = failures.flatMap((failure) => [
    ledger.units.find(({ unit }) => unit === failure.unit)?.marks ?? '',
    findTest(ledger, failure)?.marks ?? '',
  ]);
  const isCause = ({ files }: Step): boolean => {
    const changed = files.flatMap((file) => impactOf(withText(context, file), ledger, planned.suite, true).marks);
    return reached.some(holdsAny(ledger, changed));
  };
  const owing = steps.filter(({ owesTests }) => owesTests);
  const causes = owing.filter(isCause);
  return (causes.length > 0 ? causes : owing).map(({ id }) => id);
}
