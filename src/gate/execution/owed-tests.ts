import { impactOf } from '../../ledger/impact.ts';
import { holdsAny } from '../../ledger/ledger.ts';
import type { Failure, Findings } from '../../model/findings.ts';
import { describeLateFailure, describeLateGaps, lateFailures } from '../../report/late.ts';
import { type Context, readerOf } from '../../sessions/context.ts';
import type { Step } from '../../sessions/session.ts';
import { workspacesOfChange } from '../../workspace/workspace.ts';
import { netChange } from '../../workspace/writing/replay.ts';
import { planTests, withText } from '../plan/test-plan.ts';
import { storeLedger } from './bookkeeping.ts';
import { type Evidence, gatherEvidence } from './gathering.ts';

/** Tests `steps` as one change, a portion at a time, and leaves word for their agent if they broke anything. */
export async function runOwedTests(context: Context, steps: readonly Step[], deadline: number): Promise<void> {
  const { blobs, home, session } = context;
  const change = netChange(
    blobs,
    steps.map(({ files }) => files),
  );
  const workspaces = workspacesOfChange(home, change.files);
  let left = Number.POSITIVE_INFINITY;
  for (let isFirst = true; left > 0; isFirst = false) {
    const plan = await planTests(context, workspaces, { ...change, stepFiles: [] });
    const evidence = await gatherEvidence(context, plan, {
      purpose: { kind: 'background', since: steps[0]?.at ?? 0, isFirst },
      oldBytes: { in: 'copy' },
      deadline,
    });
    if (evidence.doubt) return;
    // The tests that the steps wrote, and that their verdicts named, are red on purpose.
    const isNews = (failure: Failure): boolean => !evidence.suites.some(({ memory }) => memory.hasSeen(failure));
    const findings = { ...evidence.findings, newFailing: evidence.findings.newFailing.filter(isNews) };
    const failures = lateFailures(findings);
    const owed = owedAfter(evidence);
    left = failures.length === 0 && owed < left ? owed : 0;
    if (failures.length > 0) {
      const causes = causesOf(context, failures, evidence, steps);
      session.notify(describeLateFailure(causes, findings, readerOf(context, plan.settings)));
    }
    noteReach(context, steps, evidence.findings, left === 0);
    for (const { planned, ledger } of evidence.suites) if (ledger) storeLedger(context, planned, ledger);
  }
  const isPaid = (step: Step): boolean => steps.some(({ id }) => id === step.id);
  session.update((state) => ({
    steps: state.steps.map((step) => (isPaid(step) ? { ...step, owesTests: undefined } : step)),
  }));
}

/** Tells of the files that neither the nearest tests nor any portion reached. With more steps, a later verdict's tests may have. */
function noteReach(context: Context, [only, ...later]: readonly Step[], findings: Findings, isLast: boolean): void {
  if (!only?.unreached?.length || later.length > 0) return;
  const { session } = context;
  const earlier = session.read().steps.find(({ id }) => id === only.id)?.unreached;
  const gaps = findings.unreached.filter(({ path }) => earlier?.includes(path));
  const unreached = gaps.map(({ path }) => path);
  session.update(({ steps }) => ({
    steps: steps.map((step) => (step.id === only.id ? { ...step, unreached } : step)),
  }));
  if (isLast && gaps.length > 0) session.notify(describeLateGaps(only.id, gaps, readerOf(context)));
}

function owedAfter({ suites }: Evidence): number {
  return suites.reduce(
    (sum, { findings: { obstacle } }) => sum + (obstacle?.kind === 'deferred' ? obstacle.tests : 0),
    0,
  );
}

/** The ids of the owing steps that changed what a failing test reaches. If the record shows none, of all. */
function causesOf(
  context: Context,
  failures: readonly Failure[],
  { suites }: Evidence,
  steps: readonly Step[],
): string[] {
  const owing = steps.filter(({ owesTests }) => owesTests);
  const isCause = ({ files }: Step): boolean =>
    suites.some(({ planned, ledger }) => {
      if (!ledger) return false;
      const impacts = files.map((file) => impactOf(withText(context, file), ledger, planned.suite, true));
      const holds = holdsAny(
        ledger,
        impacts.flatMap(({ marks }) => marks),
      );
      return failures.some((failure) => {
        const unit = ledger.units.find((one) => one.unit === failure.unit);
        return (
          unit && (holds(unit.marks) || unit.tests.some(({ name, marks }) => name === failure.name && holds(marks)))
        );
      });
    });
  const causes = owing.filter(isCause);
  return (causes.length > 0 ? causes : owing).map(({ id }) => id);
}
