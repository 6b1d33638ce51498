// Checks run after the answer, in a process of their own. A workspace has one at a time, which the next verdict ends.

import { constants, setPriority } from 'node:os';
import { z } from 'zod';
import type { Context } from '../../sessions/context.ts';
import type { SessionState } from '../../sessions/session.ts';
import { attempt } from '../../system/errors.ts';
import { programPath } from '../../system/installation.ts';
import { isWithin } from '../../system/paths.ts';
import { launchProgram } from '../../system/process.ts';
import { endLaunched } from '../../system/process-tree.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { pinnedView, selectChecks } from './selection.ts';

const NAME = 'checks-run.json';
/** The daemon outlives its answer, so it lets that go out first. */
const AFTER_ANSWER_MS = 30;

const runSchema = z.object({ mark: z.string(), pid: z.number().optional() });

/** Starts `keepgreen run-checks`, which is operations/run-checks.ts. If that fails, the stop gate runs them. */
export function startChecks(context: Context, workspaces: readonly Workspace[]): void {
  const start = (): void => {
    for (const workspace of workspaces) attempt(() => launchIfDue(context, workspace));
  };
  if (context.warmProcesses) setTimeout(start, AFTER_ANSWER_MS).unref();
  else start();
}

export function cancelChecks(workspaces: readonly Workspace[]): void {
  for (const { store } of workspaces) {
    const run = store.read(NAME, runSchema);
    if (!run) continue;
    endLaunched(run);
    store.remove(NAME);
  }
}

export function forgetOwnRun({ store }: Workspace): void {
  if (store.read(NAME, runSchema)?.pid === process.pid) store.remove(NAME);
}

/** Errors are expected in a hold, and after a test that was written ahead of its code. */
export function isMidStep({ hold, steps }: SessionState): boolean {
  return hold !== undefined || !!steps.at(-1)?.red?.length;
}

function launchIfDue(context: Context, workspace: Workspace): void {
  const { cwd, env, session, trustedOnly } = context;
  const state = session.read();
  if (isMidStep(state)) return;
  const paths = state.steps.flatMap(({ files }) => files.map(({ path }) => path));
  const own = [...new Set(paths)].filter((path) => isWithin(workspace.root, path));
  const selected = selectChecks(context, pinnedView(context, workspace), own);
  if (![...selected.values()].some(({ isAffected }) => isAffected)) return;

  cancelChecks([workspace]);
  const options = [`--session=${session.id}`, ...(trustedOnly ? ['--trusted-only'] : [])];
  const args = [programPath, 'run-checks', ...options, workspace.root];
  const run = launchProgram({ file: process.execPath, args, cwd, env: { ...env, KEEPGREEN_DAEMON: '0' } });
  workspace.store.write(NAME, run);
  // At the lowest priority it would get next to no time while tests or the agent's commands run.
  if (run.pid !== undefined) setPriority(run.pid, constants.priority.PRIORITY_BELOW_NORMAL);
}
