// What is running in a workspace, for `status`.

import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Running } from '../model/running.ts';
import type { Context } from '../sessions/context.ts';
import { attempt } from '../system/errors.ts';
import { isAlive } from '../system/process-tree.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { isReserved } from './scheduler.ts';
import { hasWorkers } from './workers.ts';

const entrySchema = z.object({ kind: z.enum(['tests', 'check']), command: z.string(), pid: z.number() });

export async function whileRunning<T>(workspace: Workspace, running: Running, work: () => Promise<T>): Promise<T> {
  const store = workspace.store.within('running');
  const name = randomUUID();
  store.write(name, { ...running, pid: process.pid });
  return work().finally(() => store.remove(name));
}

/** A worker is listed between its runs too, unless it has given way. */
export function listRunning(context: Context, workspace: Workspace): Running[] {
  const store = workspace.store.within('running');
  const runs = store.list().flatMap((name) => {
    const entry = store.read(name, entrySchema);
    if (entry && isAlive(entry.pid)) return { kind: entry.kind, command: entry.command };
    attempt(() => store.remove(name));
    return [];
  });
  const isBetweenRuns = runs.length === 0 && hasWorkers(workspace) && !isReserved(context, workspace);
  return isBetweenRuns ? [{ kind: 'tests', command: 'keepgreen worker' }] : runs;
}
