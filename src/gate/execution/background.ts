// While the model thinks, a process of its own runs the tests that are owed. It never reverts, and so takes no lock.

import type { Context } from '../../sessions/context.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { DetachedCommand } from './detached-command.ts';
import { removeLeftovers } from './leftovers.ts';

/** See operations/finish-run.ts. */
const FINISH_RUN = new DetachedCommand('finish-run', 'background.json');

/** In a hold the tree is red anyway, and its last step owes for all. */
export function runOwedInBackground(context: Context, workspaces: readonly Workspace[]): void {
  const { steps, hold } = context.session.read();
  if (!hold && steps.some(({ owesTests }) => owesTests)) startBackgroundRun(context, workspaces);
}

/** After a step with no verdict, which may have ended the run. An unjudged command may still be running tests itself. */
export function resumeOwed(context: Context): void {
  const { here, session } = context;
  if (!FINISH_RUN.runIn(here) && session.read().unjudged.length === 0) runOwedInBackground(context, [here]);
}

export function startBackgroundRun(context: Context, workspaces: readonly Workspace[]): void {
  cancelBackgroundRuns(workspaces);
  FINISH_RUN.start(context, workspaces);
}

export function cancelBackgroundRuns(workspaces: readonly Workspace[]): void {
  for (const workspace of workspaces) if (FINISH_RUN.cancel(workspace)) removeLeftovers(workspace);
}

export function cancelOwnBackgroundRun({ here, session }: Context): void {
  if (FINISH_RUN.runIn(here)?.session === session.id) cancelBackgroundRuns([here]);
}

export function forgetBackgroundRuns(workspaces: readonly Workspace[]): void {
  for (const workspace of workspaces) FINISH_RUN.forget(workspace);
}
