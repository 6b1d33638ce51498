// Checks run after the answer, in a process of their own. A workspace has one at a time, which the next verdict ends.

import { constants, setPriority } from 'node:os';
import type { Context } from '../../sessions/context.ts';
import type { SessionState } from '../../sessions/session.ts';
import { attempt } from '../../system/errors.ts';
import { isWithin } from '../../system/paths.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { DetachedCommand } from '../execution/detached-command.ts';
import { isPaused } from '../execution/pausing.ts';
import { pinnedView } from '../plan/pinned-view.ts';
import { selectChecks } from './selection.ts';

/** See operations/run-checks.ts. */
export const RUN_CHECKS: DetachedCommand = new DetachedCommand('run-checks', 'check');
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

/** For when their report would be of no use. Nobody need wait for them: they write nothing to the project. */
export function askChecksToEnd(context: Context, workspaces: readonly Workspace[]): void {
  RUN_CHECKS.askToEnd(context, workspaces);
}

/** For whoever runs checks next, in the same caches. */
export function endChecks(context: Context, workspaces: readonly Workspace[]): Promise<void> {
  return RUN_CHECKS.end(context, workspaces);
}

/** Errors are expected in a hold, and after a test that was written ahead of its code. */
export function isMidStep({ hold, steps }: SessionState): boolean {
  return hold !== undefined || !!steps.at(-1)?.red?.length;
}

function launchIfDue(context: Context, workspace: Workspace): void {
  const state = context.session.read();
  if (isMidStep(state) || isPaused(workspace)) return;
  const paths = state.steps.flatMap(({ files }) => files.map(({ path }) => path));
  const own = [...new Set(paths)].filter((path) => isWithin(workspace.root, path));
  const selected = selectChecks(context, pinnedView(context, workspace), own);
  if (![...selected.values()].some(({ isAffected }) => isAffected)) return;

  askChecksToEnd(context, [workspace]);
  const pid = RUN_CHECKS.start(context, [workspace], workspace.root);
  // At the lowest priority it would get next to no time while tests or the agent's commands run.
  if (pid !== undefined) setPriority(pid, constants.priority.PRIORITY_BELOW_NORMAL);
}
