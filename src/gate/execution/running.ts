// What is running in a workspace, for `status` and for whoever needs it to end.

import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Running } from '../../model/running.ts';
import { isAlive } from '../../system/process-tree.ts';
import type { Store } from '../../workspace/state/store.ts';
import type { Workspace } from '../../workspace/workspace.ts';

const entrySchema = z.object({
  kind: z.enum(['tests', 'check']),
  command: z.string(),
  pid: z.number(),
  /** For a process that works in the background. */
  worker: z.object({ mark: z.string(), session: z.string() }).optional(),
});
export type RunningEntry = z.infer<typeof entrySchema>;

export function runningStore({ store }: Workspace): Store {
  return store.within('running');
}

/** With those of processes that died without a word. */
export function readEntries(workspace: Workspace): RunningEntry[] {
  const store = runningStore(workspace);
  return store.list().flatMap((name) => store.read(name, entrySchema) ?? []);
}

/** A worker is listed only between its runs. */
export function listRunning(workspace: Workspace): Running[] {
  const live = readEntries(workspace).filter(({ pid }) => isAlive(pid));
  const isBusy = (pid: number): boolean => live.some((entry) => entry.pid === pid && !entry.worker);
  return live.filter(({ pid, worker }) => !worker || !isBusy(pid)).map(({ kind, command }) => ({ kind, command }));
}

export async function whileRunning<T>(workspace: Workspace, running: Running, work: () => Promise<T>): Promise<T> {
  const store = runningStore(workspace);
  const name = `${process.pid}-${randomUUID()}`;
  store.write(name, { ...running, pid: process.pid });
  try {
    return await work();
  } finally {
    store.remove(name);
  }
}

export function forgetDead(workspace: Workspace): void {
  const store = runningStore(workspace);
  for (const name of store.list()) {
    const entry = store.read(name, entrySchema);
    if (entry && !isAlive(entry.pid)) store.remove(name);
  }
}
