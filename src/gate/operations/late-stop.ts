// A stop that the person need not wait for. It is for the harnesses that can wake an agent afterwards.

import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import type { Stopping } from '../../model/stopping.ts';
import { describeFailedStop, describeStillRunning, ENDED_WELL, GAVE_WAY } from '../../report/stop.ts';
import { listRunning } from '../../scheduling/running.ts';
import { CALL_LIMIT_MS, type Context } from '../../sessions/context.ts';
import type { Session } from '../../sessions/session.ts';
import { messageOf } from '../../system/errors.ts';
import { hasLock, isLocked, keepsOthersWaiting, lockAll } from '../../workspace/state/file-lock.ts';
import type { Store } from '../../workspace/state/store.ts';
import { STOP_WAIT_MS, type StopOptions, stop } from './stop.ts';

export { STOP_WAIT_MS };

/** How much longer an outcome is left for the hook that waits. */
const HANDOVER_MS = 500;
const POLL_MS = 20;
const [OUTCOME, DISMISSED] = ['outcome.json', 'dismissed'];

const stoppingSchema: z.ZodType<Stopping> = z.discriminatedUnion('outcome', [
  z.object({ outcome: z.literal('sent-back'), forAgent: z.string() }),
  z.object({ outcome: z.literal('stopped'), forPerson: z.string().optional(), isRoutine: z.boolean().optional() }),
]);

/** Gives nothing if the agent went back to work, or an earlier stop is still at the same work. The next stop takes it up. */
export async function stopUntilDismissed(
  context: Context,
  options: StopOptions,
  beforeRelease?: (stopping: Stopping) => void,
): Promise<Stopping | undefined> {
  const store = storeOf(context.session);
  if (isLocked(store) && !store.readBytes(DISMISSED)) return undefined;
  const release = await lockAll([store]);
  store.remove(DISMISSED);
  const dismissal = new AbortController();
  // It keeps another agent waiting no longer than any call may.
  const isInTheWay = (): boolean => Date.now() > context.began + CALL_LIMIT_MS && keepsOthersWaiting();
  const timer = setInterval(() => (store.readBytes(DISMISSED) || isInTheWay()) && dismissal.abort(), POLL_MS);
  const afterError = (error: unknown): Stopping | undefined => {
    if (!dismissal.signal.aborted) return { outcome: 'stopped', forPerson: describeFailedStop(messageOf(error)) };
    return store.readBytes(DISMISSED) ? undefined : { outcome: 'stopped', forPerson: GAVE_WAY };
  };
  try {
    const stopping = await stop({ ...context, longCall: 'late-stop', endSignal: dismissal.signal }, options).catch(
      afterError,
    );
    if (stopping) beforeRelease?.(stopping);
    return stopping;
  } finally {
    clearInterval(timer);
    await release();
  }
}

/** The stop's runs end after the test in hand. Gives whether there were any. */
export function dismissStop(session: Session): boolean {
  const isRunning = isLocked(storeOf(session));
  if (isRunning) storeOf(session).writeBytes(DISMISSED, 'yes');
  return isRunning;
}

export async function endStop(session: Session): Promise<void> {
  if (dismissStop(session)) await (await lockAll([storeOf(session)]))();
}

export function stillRunning(context: Context): string {
  return describeStillRunning(listRunning(context, context.here));
}

/** Whoever was told that it is still running is also told that it has ended. */
export function asLate(stopping: Stopping): Stopping {
  return stopping.outcome === 'stopped' ? { ...stopping, forPerson: stopping.forPerson ?? ENDED_WELL } : stopping;
}

// Claude Code starts two hooks at once: one that the person waits for, and one that may wake the agent.

/** Makes the stop. Gives its outcome unless `waitForStop` has taken it. */
export async function stopAndHandOver(context: Context, options: StopOptions): Promise<Stopping | undefined> {
  const store = storeOf(context.session);
  if (!(await stopUntilDismissed(context, options, (stopping) => store.write(OUTCOME, stopping)))) return undefined;
  while (store.readBytes(OUTCOME) && Date.now() < context.began + STOP_WAIT_MS + HANDOVER_MS) await delay(POLL_MS);
  return store.take(OUTCOME, stoppingSchema);
}

export async function waitForStop(context: Context, options: StopOptions): Promise<Stopping> {
  const store = storeOf(context.session);
  let hasBegun = false;
  for (; ; await delay(POLL_MS)) {
    const isRunning = isLocked(store);
    hasBegun ||= isRunning;
    const stopping = store.take(OUTCOME, stoppingSchema);
    if (stopping) return stopping;
    if (Date.now() < context.began + STOP_WAIT_MS) continue;
    if (isRunning) return { outcome: 'stopped', forPerson: stillRunning(context) };
    // An earlier stop that has ended tells how by its own hook. Where the other hook is missing or has died, we stop here.
    return hasBegun && !hasLock(store) ? { outcome: 'stopped' } : stop(context, options);
  }
}

function storeOf({ store }: Session): Store {
  return store.within('stop');
}
