// When the budget is spent the agent goes on, and the run is finished by a process of its own, which never writes.

import { z } from 'zod';
import { findChange } from '../../history/records.ts';
import { describeLateFailure } from '../../report/verdict.ts';
import { audienceOf, type Context } from '../../sessions/context.ts';
import { Session } from '../../sessions/session.ts';
import { programPath } from '../../system/installation.ts';
import { launchProgram } from '../../system/process.ts';
import { killTree } from '../../system/process-tree.ts';
import { type Workspace, workspacesOf } from '../../workspace/workspace.ts';
import { hear } from '../execution/evidence.ts';

const NAME = 'background.json';
const BUDGET_MS = 900_000;

const runSchema = z.object({ mark: z.string(), pid: z.number().optional() });

export function finishInBackground({ changeId, cwd, env }: Context, workspaces: readonly Workspace[]): void {
  const args = [programPath, 'finish-run', changeId];
  const run = launchProgram({ file: process.execPath, args, cwd, env: { ...env, KEEPGREEN_DAEMON: '0' } });
  for (const { store } of workspaces) store.write(NAME, run);
}

export function cancelBackgroundRuns(workspaces: readonly Workspace[]): void {
  for (const { store } of workspaces) {
    const run = store.read(NAME, runSchema);
    if (!run) continue;
    // Where processes can be found by their mark, an id that may have been reused is not needed.
    killTree(run.mark, process.platform === 'linux' ? undefined : run.pid);
    store.remove(NAME);
  }
}

/** Runs the tests of a recorded change to their end, and leaves word for its agent if it broke any. */
export async function finishRun(context: Context, id: string): Promise<void> {
  const { files, stream } = findChange(context.home, id);
  const workspaces = workspacesOf(
    context.home,
    files.map(({ path }) => path),
  );
  try {
    const { findings, lab, settings } = await hear(context, {
      workspaces,
      files,
      step: files,
      reach: 'related',
      budgetMs: BUDGET_MS,
    });
    const text = describeLateFailure(id, findings, audienceOf(context, settings));
    if (text && !lab.disturbance) new Session(context.home, stream).notify(text);
  } finally {
    for (const { store } of workspaces) store.remove(NAME);
  }
}
