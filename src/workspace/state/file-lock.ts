import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import lockfile from 'proper-lockfile';
import { z } from 'zod';
import { hasCode } from '../../system/errors.ts';
import { nap } from '../../system/nap.ts';
import { BRIEF_GRACE, carryOut, isAlive, ProcessTree } from '../../system/process-tree.ts';
import { statOf } from '../entry.ts';
import type { Store } from './store.ts';

const MAX_WAIT_MS = 300_000;
const POLL_MS = 20;
/** For a holder whose death cannot be seen: it is on another machine, or its process id was reused. */
const STALE_MS = 120_000;
/** A holder names itself straight after it takes the lock. */
const NAMELESS_MS = 3000;
/** A waiter renews its note, since it may die. */
const WAITER_NOTE_MS = 2000;
/** Carried by every process that is started under a lock of ours. One for them all, since a warm runner keeps its own. */
export const LOCK_MARK: string = randomUUID();

const HOLDER_FILE = 'holder.json';
const holderSchema = z.object({ pid: z.number(), host: z.string(), mark: z.string() });

const held = new Set<Store>();

export class LockBusy extends Error {}

/** Takes the lock of each store, in one order for everybody, so that two callers cannot deadlock. Gives their release. */
export async function lockAll(stores: readonly Store[]): Promise<() => Promise<void>> {
  const releases: (() => Promise<void>)[] = [];
  const release = async (): Promise<void> => void (await Promise.allSettled(releases.map((one) => one())));
  try {
    for (const store of stores.toSorted((a, b) => (a.dir < b.dir ? -1 : 1))) releases.push(await lock(store));
  } catch (error) {
    await release();
    throw error;
  }
  return release;
}

/** For work of a moment, such as reading a file and writing it back. */
export function withBriefLock(store: Store, work: () => void): void {
  const path = store.reserve('lock');
  for (;;) {
    try {
      lockfile.lockSync(path, { lockfilePath: path, realpath: false, stale: NAMELESS_MS, onCompromised: () => {} });
      break;
    } catch (error) {
      if (!hasCode(error, 'ELOCKED')) throw error;
      nap(1);
    }
  }
  try {
    work();
  } finally {
    lockfile.unlockSync(path, { lockfilePath: path, realpath: false });
  }
}

export function isLocked(store: Store): boolean {
  return hasLock(store) && !isAbandoned(store);
}

/** When the holder took the lock, by the clock that dates files. 0 until it has named itself. */
export function lockedSince(store: Store): number {
  return statOf(join(store.dir, HOLDER_FILE))?.mtimeMs ?? 0;
}

/** Whether someone is waiting for a lock that this process holds. */
export function keepsOthersWaiting(): boolean {
  return [...held].some((store) => ageOfWaiterNote(store) < WAITER_NOTE_MS);
}

/** Also if its holder has died. */
export function hasLock(store: Store): boolean {
  return statOf(join(store.dir, 'lock')) !== undefined;
}

/** Whether the holder of this lock started the process whose marks these are. Waiting for it would never end. */
export function isHeldByAncestor(store: Store, marks = ''): boolean {
  const holder = marks ? holderOf(store) : undefined;
  return holder !== undefined && marks.includes(holder.mark);
}

async function lock(store: Store): Promise<() => Promise<void>> {
  for (const deadline = Date.now() + MAX_WAIT_MS; Date.now() < deadline; await delay(POLL_MS)) {
    const unlock = await tryLock(store, 'lock', STALE_MS);
    if (unlock) {
      store.write(HOLDER_FILE, { pid: process.pid, host: hostname(), mark: LOCK_MARK });
      held.add(store);
      return async () => {
        held.delete(store);
        store.remove(HOLDER_FILE);
        await unlock();
      };
    }
    if (isAbandoned(store)) await takeOver(store);
    else if (ageOfWaiterNote(store) > WAITER_NOTE_MS / 2) store.writeBytes('wanted', '');
  }
  throw new LockBusy(`another call has held this project's lock for ${MAX_WAIT_MS / 60_000} minutes`);
}

function holderOf(store: Store): z.infer<typeof holderSchema> | undefined {
  return store.read(HOLDER_FILE, holderSchema);
}

function ageOfWaiterNote(store: Store): number {
  return Date.now() - (statOf(join(store.dir, 'wanted'))?.mtimeMs ?? 0);
}

function isAbandoned(store: Store): boolean {
  const holder = holderOf(store);
  if (holder) {
    // It may have let go and exited since we read its name, and the lock is then its successor's.
    const isDead = holder.host === hostname() && !isAlive(holder.pid);
    return isDead && holderOf(store)?.mark === holder.mark;
  }
  return Date.now() - (statOf(store.reserve('lock'))?.mtimeMs ?? Date.now()) > NAMELESS_MS;
}

/** Under a lock of its own, or a slow second waiter would remove the lock that the first has just taken. */
async function takeOver(store: Store): Promise<void> {
  const unlock = await tryLock(store, 'takeover', NAMELESS_MS);
  if (!unlock) return;
  if (isAbandoned(store)) {
    const holder = holderOf(store);
    if (holder) await carryOut(new ProcessTree(holder.mark).end(BRIEF_GRACE));
    store.remove(HOLDER_FILE);
    store.remove('lock');
  }
  await unlock();
}

async function tryLock(store: Store, name: string, stale: number): Promise<(() => Promise<void>) | undefined> {
  const path = store.reserve(name);
  try {
    // Without a handler, a lock that is lost (its folder was deleted) would crash the caller mid-change.
    return await lockfile.lock(path, { lockfilePath: path, realpath: false, stale, onCompromised: () => {} });
  } catch (error) {
    if (hasCode(error, 'ELOCKED')) return undefined;
    throw error;
  }
}
