// How long one run of a suite may take.

import type { Profile } from '../../results/profiles.ts';
import type { Context } from '../../sessions/context.ts';
import { MAX_TIMEOUT_SECONDS } from '../../workspace/settings.ts';
import { mustRunInForeground } from '../plan/suite-data.ts';
import type { PlannedSuite } from '../plan/test-plan.ts';
import type { Purpose } from './purpose.ts';

/** Nobody waits for a background run, but one that hangs must not hold a core or a database for long. */
const BUDGETS_IN_BACKGROUND = 4;
const MIN_BACKGROUND_MS = 20_000;

export function budgetOf(
  { longCall }: Context,
  { purpose, deadline }: { purpose: Purpose; deadline: number },
  planned: PlannedSuite,
  { wholeMs, slowestMs }: Profile,
): number {
  const isLateStop = longCall === 'late-stop';
  const ownMs = 1000 * Math.min(planned.settings.timeoutSeconds, MAX_TIMEOUT_SECONDS);
  // A suite that has never come to its end needs at least as long as its longest run.
  const knownMs =
    1000 * (isLateStop && !wholeMs ? BUDGETS_IN_BACKGROUND : 2) * Math.round((wholeMs || slowestMs) / 1000);
  // The stop has to do what no background run may. If nobody waits for it, it also gives time to a suite that was never timed.
  const isPatient =
    purpose.kind === 'background' ||
    (purpose.kind === 'stop' && (mustRunInForeground(planned) || (isLateStop && slowestMs === 0)));
  const wantedMs = Math.max(
    longCall === 'verify' ? Number.POSITIVE_INFINITY : ownMs,
    purpose.kind === 'change' ? 0 : knownMs,
    isPatient ? Math.max(BUDGETS_IN_BACKGROUND * ownMs, MIN_BACKGROUND_MS) : 0,
  );
  return Math.min(wantedMs, 1000 * Math.max(1, Math.ceil((deadline - Date.now()) / 1000)));
}
