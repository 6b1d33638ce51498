import type { Decision } from '../model/findings.ts';
import { type Context, deadlineOf } from '../sessions/context.ts';
import type { Hold } from '../sessions/session.ts';
import { type Change, changeUnderTest } from './capture/change.ts';
import { decide } from './decision.ts';
import { type Evidence, gatherEvidence } from './execution/gathering.ts';
import type { Lock } from './execution/lock.ts';
import type { Purpose } from './execution/purpose.ts';
import { findingsOfRevert } from './execution/recalling.ts';
import { planTests, type TestPlan, timeoutMsOf } from './plan/test-plan.ts';

/** What the tests say of a change, and what follows from that. Nothing has been done about it yet. */
export interface Assessment {
  change: Change;
  hold?: Hold;
  plan: TestPlan;
  evidence: Evidence;
  decision: Decision;
}

/** How long the agent waits for tests beyond the nearest, in `steps` mode. */
const WAIT_SECONDS = 1;
/** For all its runs in `steps` mode, those of a proof included. */
const BUDGETS_PER_EDIT = 2;

interface Terms {
  /** All its steps are tested as one. */
  hold?: Hold;
  /** Takes no step for unfinished, whatever the mode. */
  strictly?: boolean;
  /** Leaves no test for later. */
  waitsForAll?: boolean;
}

export async function assess(
  context: Context,
  { workspaces, journal, spent }: Lock,
  change: Change,
  { hold, strictly, waitsForAll }: Terms,
): Promise<Assessment> {
  const plan = await planTests(context, workspaces, changeUnderTest(context, workspaces, change, hold));
  const isSteps = plan.mode === 'steps';
  // A hold that the agent opened closes only on a verdict of all its tests.
  const mayLeaveTests = !strictly && !waitsForAll && (!hold || !!hold.automatic);
  const waitSeconds = mayLeaveTests ? (plan.settings.waitSeconds ?? (isSteps ? WAIT_SECONDS : undefined)) : undefined;
  const purpose: Purpose = {
    kind: 'change',
    hold: hold?.id,
    allowsUnfinished: isSteps && !strictly,
    waitMs: 1000 * (waitSeconds ?? Number.POSITIVE_INFINITY),
  };
  const budgetMs = Math.max(0, ...plan.suites.map(timeoutMsOf));
  const known =
    change.repeats && hold?.steps.length === 0 ? findingsOfRevert(context, plan, change.repeats) : undefined;
  const evidence: Evidence = known
    ? {
        purpose,
        findings: known,
        stepFiles: change.files,
        suites: [],
        logs: [],
        conflicts: [],
        sideEffects: [],
        notes: [],
      }
    : await gatherEvidence(context, plan, {
        purpose,
        oldBytes: plan.doubt ? { in: 'copy' } : { in: 'place', journal },
        deadline: deadlineOf(context),
        allowance: isSteps ? { ms: BUDGETS_PER_EDIT * budgetMs, spent } : undefined,
      });
  const decision = decide(evidence.findings, { holding: !!hold, doubt: plan.doubt ?? evidence.doubt });
  return { change, hold, plan, evidence, decision };
}
