// What a worker does while the model thinks. It never reverts, and leaves what it finds in the agent's inbox.

import type { WarmProcesses } from '../../runners/shared/warm-process.ts';
import { stopWarm } from '../../runners/shared/warm-process.ts';
import { runWhenFree } from '../../scheduling/scheduler.ts';
import { isStillWanted, leave } from '../../scheduling/workers.ts';
import type { Context } from '../../sessions/context.ts';
import { openWorkspace } from '../../workspace/workspace.ts';
import { runOwedPortion } from '../background/owed-tests.ts';
import { runChecks } from '../checks/running.ts';

export async function runWorker(caller: Context, root: string): Promise<void> {
  const workspace = openWorkspace(caller.home, root);
  const warmProcesses: WarmProcesses = new Map();
  const whenFree = <T>(task: (context: Context) => Promise<T>): Promise<T | undefined> =>
    runWhenFree({ ...caller, warmProcesses }, workspace, () => isStillWanted(caller, workspace), task);
  try {
    // The checks come after the first portion, since the tests may need longer than the model ever thinks.
    let owed = await whenFree((context) => runOwedPortion(context, workspace));
    await whenFree((context) => runChecks(context, workspace, { confirm: false }));
    while (owed) owed = await whenFree((context) => runOwedPortion(context, workspace, owed));
  } finally {
    await stopWarm(warmProcesses);
    leave(caller, workspace);
  }
}
