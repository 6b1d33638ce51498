// When the budget is spent the agent goes on, and the run is finished by a process of its own, which never writes.

import { z } from 'zod';
import type { Context } from '../../sessions/context.ts';
import { programPath } from '../../system/installation.ts';
import { launchProgram } from '../../system/process.ts';
import { endLaunched } from '../../system/process-tree.ts';
import type { Workspace } from '../../workspace/workspace.ts';

const NAME = 'background.json';

const runSchema = z.object({ mark: z.string(), pid: z.number().optional() });

/** Starts `keepgreen finish-run`, which is operations/finish-run.ts. */
export function runOwedInBackground({ changeId, cwd, env, session }: Context, workspaces: readonly Workspace[]): void {
  const { steps, hold } = session.read();
  if (hold || !steps.some(({ id, owesTests }) => id === changeId && owesTests)) return;
  const args = [programPath, 'finish-run', changeId];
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
  for (const { store } of workspaces) store.remove(NAME);
}
