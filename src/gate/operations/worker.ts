// What a worker does while the model thinks. It never reverts, and leaves what it finds in the agent's inbox.

import { stopWarm, type WarmProcesses } from '../../runners/shared/warm-process.ts';
import { runWhenFree, staysFree } from '../../scheduling/scheduler.ts';
import { isStillWanted, removeOwnEntry } from '../../scheduling/workers.ts';
import type { Context } from '../../sessions/context.ts';
import { openWorkspace } from '../../workspace/workspace.ts';
import { runOwedPortion } from '../background/owed-tests.ts';
import { runChecks } from '../checks/running.ts';
import { leaveRemarks, mayDrawRemarks } from '../remarks/telling.ts';

/** A run in a copy starts cold, and the next edit would wait for it to give way. So it is left for the model's longer pauses. */
const PAUSE_MS = 5000;

export async function runWorker(caller: Context, root: string): Promise<void> {
  const workspace = openWorkspace(caller.home, root);
  const warmProcesses: WarmProcesses = new Map();
  const isWanted = (): boolean => isStillWanted(caller, workspace);
  const whenFree = <T>(task: (context: Context) => Promise<T>): Promise<T | undefined> =>
    runWhenFree({ ...caller, warmProcesses }, workspace, isWanted, task);
  try {
    // The checks come after the first portion, since the tests may need longer than the model ever thinks.
    let owed = await whenFree((context) => runOwedPortion(context, workspace));
    await whenFree((context) => runChecks(context, workspace, { confirm: false }));
    while (owed) owed = await whenFree((context) => runOwedPortion(context, workspace, { earlier: owed }));
    if (mayDrawRemarks(caller, workspace) && (await staysFree(caller, workspace, isWanted, PAUSE_MS)))
      await whenFree((context) => leaveRemarks(context, workspace));
  } finally {
    await stopWarm(warmProcesses);
    removeOwnEntry(caller, workspace);
  }
}
