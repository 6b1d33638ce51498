// A worker is the process that does one agent's background work in one worktree. It works for as long as its entry
// names it. Its stored id is never signalled, since another process may have that by now.

import { randomUUID } from 'node:crypto';
import { constants, setPriority } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import type { Context } from '../sessions/context.ts';
import { digest } from '../system/digest.ts';
import { attempt } from '../system/errors.ts';
import { programPath } from '../system/installation.ts';
import { launchProgram } from '../system/process.ts';
import { ANCESTORS_VARIABLE, isAlive } from '../system/process-tree.ts';
import { isLocked } from '../workspace/state/file-lock.ts';
import type { Store } from '../workspace/state/store.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { turnOf, waitUntilQuiet } from './scheduler.ts';

const entrySchema = z.object({ mark: z.string(), pid: z.number(), sessionId: z.string() });
type Worker = z.infer<typeof entrySchema>;

const LIFE_MS = 900_000;
/** Longer than the grace of its tests, and the force that follows. */
const MAX_WAIT_MS = 20_000;
const POLL_MS = 10;

/** It takes the place of the agent's earlier one, since the variables or the sandbox may have changed. */
export function startWorker(context: Context, workspace: Workspace): void {
  const { cwd, env, isStepwise, session, trustedOnly } = context;
  const policy = context.sandbox?.();
  const args = [
    ...[programPath, 'worker', workspace.root, `--session=${session.id}`],
    ...(trustedOnly ? ['--trusted-only'] : []),
    ...(isStepwise ? ['--stepwise'] : []),
    ...(policy ? [`--sandbox=${JSON.stringify(policy)}`] : []),
  ];
  const mark = randomUUID();
  const enter = (pid: number): void =>
    entriesIn(workspace).write(digest(session.id), { mark, pid, sessionId: session.id });
  // It must find its entry, however soon it looks.
  enter(process.pid);
  const pid = launchProgram({ file: process.execPath, args, cwd, env: { ...env, [ANCESTORS_VARIABLE]: mark } });
  if (pid === undefined) {
    entriesIn(workspace).remove(digest(session.id));
    return;
  }
  enter(pid);
  // At the lowest priority it would get next to no time while the agent's commands run.
  attempt(() => setPriority(pid, constants.priority.PRIORITY_BELOW_NORMAL));
}

/** For the worker itself. */
export function isStillWanted({ began, env, session }: Context, workspace: Workspace): boolean {
  const entry = entriesIn(workspace).read(digest(session.id), entrySchema);
  return entry !== undefined && entry.mark === env[ANCESTORS_VARIABLE] && Date.now() - began < LIFE_MS;
}

export function hasWorkers(workspace: Workspace): boolean {
  return listWorkers(workspace).some(({ pid }) => isAlive(pid));
}

/** Dismisses one agent's worker, or all, and waits until they have gone. */
export async function endWorkers(workspace: Workspace, sessionId?: string): Promise<void> {
  const workers = listWorkers(workspace).filter((worker) => (sessionId ?? worker.sessionId) === worker.sessionId);
  for (const worker of workers) entriesIn(workspace).remove(digest(worker.sessionId));
  const deadline = Date.now() + MAX_WAIT_MS;
  while (workers.some(({ pid }) => isAlive(pid)) && Date.now() < deadline) await delay(POLL_MS);
  if (!isLocked(turnOf(workspace))) await waitUntilQuiet(workspace);
}

/** For the worker itself, as it ends. */
export function removeOwnEntry(context: Context, workspace: Workspace): void {
  if (isStillWanted({ ...context, began: Date.now() }, workspace))
    entriesIn(workspace).remove(digest(context.session.id));
}

function listWorkers(workspace: Workspace): Worker[] {
  const store = entriesIn(workspace);
  return store.list().flatMap((name) => store.read(name, entrySchema) ?? []);
}

function entriesIn({ store }: Workspace): Store {
  return store.within('workers');
}
