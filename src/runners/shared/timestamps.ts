import { statSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { CLOCK_TICK_MS } from '../../system/files.ts';

const SECOND_MS = 1000;

/**
 * Waits until a file that is written next counts as newer than what a build in `root` has just produced.
 * Otherwise a revert right after a run would leave the reverted code in the build. Where times are finer than a second
 * there is no need, since the gate dates what it writes by the exact clock.
 */
export async function outlastTimestamps(root: string): Promise<void> {
  // The make that comes with macOS compares whole seconds, whatever the file system keeps.
  if (process.platform === 'darwin' || keepsWholeSeconds(root)) await untilNextSecond();
}

/** Waits until the clock that dates files has surely reached its next whole second. */
export function untilNextSecond(): Promise<void> {
  return delay(2 * CLOCK_TICK_MS + SECOND_MS - (Date.now() % SECOND_MS));
}

function keepsWholeSeconds(dir: string): boolean {
  return (statSync(dir, { throwIfNoEntry: false })?.ctimeMs ?? 1) % SECOND_MS === 0;
}
