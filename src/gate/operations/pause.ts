// The person takes the project's tests, database or ports for themselves.

import type { Running } from '../../model/running.ts';
import { isPaused, setPaused } from '../../scheduling/pausing.ts';
import { listRunning } from '../../scheduling/running.ts';
import { endWorkers } from '../../scheduling/workers.ts';
import type { Context } from '../../sessions/context.ts';
import { withLock } from '../execution/lock.ts';

/** When it returns, nothing of ours runs in this workspace. */
export async function pause(context: Context): Promise<void> {
  setPaused(context.here, true);
  await withLock(context, [context.here], () => endBackgroundWork(context));
}

export function endPause({ here }: Context): void {
  setPaused(here, false);
}

export function endBackgroundWork({ here }: Context): Promise<void> {
  return endWorkers(here);
}

export function readActivity(context: Context): { paused: boolean; running: Running[] } {
  return { paused: isPaused(context.here), running: listRunning(context, context.here) };
}
