// After a verdict, a worker starts if tests are owed, or a check or a trial is due. If that fails, the stop runs them.

import { isPaused } from '../../scheduling/pausing.ts';
import { startWorker } from '../../scheduling/workers.ts';
import type { Context } from '../../sessions/context.ts';
import { isMidStep } from '../../sessions/progress.ts';
import { pathsOfSteps } from '../../sessions/steps.ts';
import { attempt } from '../../system/errors.ts';
import { isWithin } from '../../system/paths.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { selectChecks } from '../checks/selection.ts';
import { pinnedView } from '../plan/pinned-view.ts';
import { mayDrawRemarks } from '../remarks/telling.ts';
import { stepsSinceOwing } from './owed-tests.ts';

/** The daemon outlives its answer, so it lets that go out first. */
const AFTER_ANSWER_MS = 30;

export function startBackgroundWork(context: Context, workspaces: readonly Workspace[]): void {
  const start = (): void => {
    for (const workspace of workspaces) attempt(() => isDue(context, workspace) && startWorker(context, workspace));
  };
  if (context.warmProcesses) setTimeout(start, AFTER_ANSWER_MS).unref();
  else start();
}

function isDue(context: Context, workspace: Workspace): boolean {
  const state = context.session.read();
  if (isPaused(workspace)) return false;
  if (stepsSinceOwing(state, workspace).length > 0) return true;
  if (isMidStep(state)) return false;
  if (mayDrawRemarks(context, workspace)) return true;
  const own = pathsOfSteps(state.steps).filter((path) => isWithin(workspace.root, path));
  return [...selectChecks(context, pinnedView(context, workspace), own).values()].some(({ isAffected }) => isAffected);
}
