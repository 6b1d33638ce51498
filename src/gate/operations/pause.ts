// The person takes the project's tests, database or ports for themselves.

import type { Running } from '../../model/running.ts';
import type { Context } from '../../sessions/context.ts';
import { endChecks } from '../checks/launch.ts';
import { endBackgroundRuns } from '../execution/background.ts';
import { withLock } from '../execution/lock.ts';
import { isPaused, setPaused } from '../execution/pausing.ts';
import { listRunning } from '../execution/running.ts';

/** When it returns, nothing of ours runs in this workspace. */
export async function pause(context: Context): Promise<void> {
  setPaused(context.here, true);
  await withLock(context, [context.here], () => endBackgroundWork(context));
}

export function endPause({ here }: Context): void {
  setPaused(here, false);
}

export async function endBackgroundWork(context: Context): Promise<void> {
  await Promise.all([endBackgroundRuns(context, [context.here]), endChecks(context, [context.here])]);
}

export function readActivity({ here }: Context): { paused: boolean; running: Running[] } {
  return { paused: isPaused(here), running: listRunning(here) };
}
