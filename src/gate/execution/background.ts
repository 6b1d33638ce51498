// While the model thinks, a process of its own runs the tests that are owed. It never reverts, and so takes no lock.

import type { Context } from '../../sessions/context.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { DetachedCommand } from './detached-command.ts';

/** See operations/finish-run.ts. */
export const FINISH_RUN: DetachedCommand = new DetachedCommand('finish-run', 'tests');

/** In a hold the tree is red anyway, and its last step owes for all. */
export async function runOwedInBackground(context: Context, workspaces: readonly Workspace[]): Promise<void> {
  const { steps, hold } = context.session.read();
  if (hold || !steps.some(({ owesTests }) => owesTests)) return;
  await endBackgroundRuns(context, workspaces);
  FINISH_RUN.start(context, workspaces);
}

/** After a step with no verdict, which may have ended the run. An unjudged command may still be running tests itself. */
export async function resumeOwed(context: Context): Promise<void> {
  const { here, session } = context;
  const isIdle = FINISH_RUN.workersIn(here).length === 0 && session.read().unjudged.length === 0;
  if (isIdle) await runOwedInBackground(context, [here]);
}

/** Waits for the test in hand. */
export function endBackgroundRuns(context: Context, workspaces: readonly Workspace[]): Promise<void> {
  return FINISH_RUN.end(context, workspaces);
}
