// All that the tests and checks show of a piece of work. The stop, `report` and `verify` each word it their own way.

import { NO_REMARKS, REMARK_KINDS, type Remarks, type Review } from '../../model/review.ts';
import { isWholeSuite } from '../../report/failures.ts';
import type { Context } from '../../sessions/context.ts';
import type { Work } from '../../sessions/session.ts';
import { settleChecks } from '../checks/settling.ts';
import { withLock } from '../execution/lock.ts';
import { obstacleOf } from '../operations/answer.ts';
import type { PlannedSuite } from '../plan/test-plan.ts';
import { type Effort, findRemarks } from '../remarks/remarks.ts';
import { blame, likelyCauses } from './blame.ts';
import { testWholeSuites, untested } from './whole-suites.ts';

export interface ReviewedWork {
  review: Review;
  /** The suites whose every test is accounted for. */
  settled: PlannedSuite[];
}

const UNTRIED: Remarks = { ...NO_REMARKS, incomplete: [...REMARK_KINDS] };

/** `effort` is asked once the tests and checks have run. */
export async function reviewWork(context: Context, work: Work, effort: () => Effort): Promise<ReviewedWork> {
  const { findings, suites, settled, turnedRed, ...shown } = await testWholeSuites(context, work).catch(
    (error: unknown) => untested(obstacleOf(error)),
  );
  const { obstacles: checkObstacles, ...checks } = await settleChecks(context, work.steps);
  const blamed = blame(findings, work);
  const red = [...blamed.failures, ...blamed.unproven];
  const isGreen = red.length === 0 && settled.length === suites.length;
  const remarks = isGreen ? await remarksOn(context, suites, effort()) : UNTRIED;
  const review: Review = {
    ...shown,
    ...blamed,
    ...checks,
    checkObstacles,
    remarks,
    oldFailures: findings.alreadyFailing.filter((failure) => !red.includes(failure)),
    turnedRed: turnedRed.filter((failure) => !red.includes(failure)),
    likely: likelyCauses(red, work.steps),
    obstacle: findings.obstacle,
    unreached: findings.unreached,
    wasRedAsAWhole: red.length === 0 && isWholeSuite(findings.alreadyFailing),
  };
  return { review, settled };
}

/** They are only remarks, so a fault in finding them must not cost the verdict. */
async function remarksOn(context: Context, suites: readonly PlannedSuite[], effort: Effort): Promise<Remarks> {
  if (suites.length === 0) return NO_REMARKS;
  const workspaces = [...new Map(suites.map(({ workspace }) => [workspace.root, workspace])).values()];
  return withLock(context, workspaces, () => findRemarks(context, suites, effort)).catch(() => UNTRIED);
}
