// Checks run after the answer, in a process of their own. A workspace has one at a time, which the next verdict ends.

import { constants, setPriority } from 'node:os';
import type { Context } from '../../sessions/context.ts';
import type { SessionState } from '../../sessions/session.ts';
import { attempt } from '../../system/errors.ts';
import { isWithin } from '../../system/paths.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { DetachedCommand } from '../execution/detached-command.ts';
import { pinnedView } from '../plan/pinned-view.ts';
import { selectChecks } from './selection.ts';

/** See operations/run-checks.ts. */
const RUN_CHECKS = new DetachedCommand('run-checks', 'checks-run.json');
/** The daemon outlives its answer, so it lets that go out first. */
const AFTER_ANSWER_MS = 30;

/** If that fails, the stop gate runs them. */
export function startChecks(context: Context, workspaces: readonly Workspace[]): void {
  const start = (): void => {
    for (const workspace of workspaces) attempt(() => launchIfDue(context, workspace));
  };
  if (context.warmProcesses) setTimeout(start, AFTER_ANSWER_MS).unref();
  else start();
}

export function cancelChecks(workspaces: readonly Workspace[]): void {
  for (const workspace of workspaces) RUN_CHECKS.cancel(workspace);
}

export function forgetOwnRun(workspace: Workspace): void {
  RUN_CHECKS.forget(workspace);
}

/** Errors are expected in a hold, and after a test that was written ahead of its code. */
export function isMidStep({ hold, steps }: SessionState): boolean {
  return hold !== undefined || !!steps.at(-1)?.red?.length;
}

function launchIfDue(context: Context, workspace: Workspace): void {
  const state = context.session.read();
  if (isMidStep(state)) return;
  const paths = state.steps.flatMap(({ files }) => files.map(({ path }) => path));
  const own = [...new Set(paths)].filter((path) => isWithin(workspace.root, path));
  const selected = selectChecks(context, pinnedView(context, workspace), own);
  if (![...selected.values()].some(({ isAffected }) => isAffected)) return;

  cancelChecks([workspace]);
  const run = RUN_CHECKS.start(context, [workspace], workspace.root);
  // At the lowest priority it would get next to no time while tests or the agent's commands run.
  if (run.pid !== undefined) setPriority(run.pid, constants.priority.PRIORITY_BELOW_NORMAL);
}
