// While the model thinks, a process of its own runs the tests that are owed. It never reverts, and so takes no lock.

import { z } from 'zod';
import type { Context } from '../../sessions/context.ts';
import { programPath } from '../../system/installation.ts';
import { launchProgram } from '../../system/process.ts';
import { endLaunched } from '../../system/process-tree.ts';
import type { Workspace } from '../../workspace/workspace.ts';

const NAME = 'background.json';

const runSchema = z.object({ mark: z.string(), pid: z.number().optional() });

/** In a hold the tree is red anyway, and its last step owes for all. */
export function runOwedInBackground(context: Context, workspaces: readonly Workspace[]): void {
  const { steps, hold } = context.session.read();
  if (!hold && steps.some(({ owesTests }) => owesTests)) startBackgroundRun(context, workspaces);
}

/** Starts `keepgreen finish-run`, which is operations/finish-run.ts. */
export function startBackgroundRun({ cwd, env, session }: Context, workspaces: readonly Workspace[]): void {
  cancelBackgroundRuns(workspaces);
  const args = [programPath, 'finish-run', `--session=${session.id}`];
  const run = launchProgram({ file: process.execPath, args, cwd, env: { ...env, KEEPGREEN_DAEMON: '0' } });
  for (const { store } of workspaces) store.write(NAME, run);
}

export function cancelBackgroundRuns(workspaces: readonly Workspace[]): void {
  for (const { store } of workspaces) {
    const run = store.read(NAME, runSchema);
    if (!run) continue;
    endLaunched(run);
    store.remove(NAME);
  }
}

export function forgetBackgroundRuns(workspaces: readonly Workspace[]): void {
  for (const { store } of workspaces) if (store.read(NAME, runSchema)?.pid === process.pid) store.remove(NAME);
}
