// What is running in a workspace, for `status` and the live views.

import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Running, TimedRunning } from '../model/running.ts';
import type { Context } from '../sessions/context.ts';
import { attempt } from '../system/errors.ts';
import { isAlive } from '../system/process-tree.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { isReserved } from './scheduler.ts';
import { hasWorkers } from './workers.ts';

const entrySchema = z.object({
  kind: z.enum(['tests', 'check']),
  command: z.string(),
  pid: z.number(),
  began: z.number().optional(),
});

export async function whileRunning<T>(workspace: Workspace, running: Running, work: () => Promise<T>): Promise<T> {
  const store = workspace.store.within('running');
  const name = randomUUID();
  store.write(name, { ...running, pid: process.pid, began: Date.now() });
  return work().finally(() => store.remove(name));
}

/** The longest first. */
export function listRuns(workspace: Workspace): TimedRunning[] {
  const store = workspace.store.within('running');
  const entries = store.list().flatMap((name) => {
    const entry = store.read(name, entrySchema);
    if (entry && isAlive(entry.pid)) return entry;
    attempt(() => store.remove(name));
    return [];
  });
  const now = Date.now();
  return entries
    .map(({ kind, command, began = now }) => ({ kind, command, ms: now - began }))
    .sort((a, b) => b.ms - a.ms);
}

/** A worker is listed between its runs too, unless it has given way. */
export function listRunning(context: Context, workspace: Workspace): Running[] {
  const runs = listRuns(workspace).map(({ kind, command }) => ({ kind, command }));
  const isBetweenRuns = runs.length === 0 && hasWorkers(workspace) && !isReserved(context, workspace);
  return isBetweenRuns ? [{ kind: 'tests', command: 'keepgreen worker' }] : runs;
}
