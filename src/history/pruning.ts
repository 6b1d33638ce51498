import { join } from 'node:path';
import { statOf } from '../workspace/entry.ts';
import { Blobs } from '../workspace/state/blobs.ts';
import type { Store } from '../workspace/state/store.ts';
import { History } from './records.ts';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const KEPT_CHANGES = 200;
const SHELF_LIFE_MS = 14 * DAY_MS;
const IDLE_LIFE_MS = 30 * DAY_MS;
const LEFTOVER_LIFE_MS = { calls: DAY_MS, anchors: DAY_MS, scratch: DAY_MS, streams: SHELF_LIFE_MS };
const REFERENCE = /"(hash|snapshot|listing)":"([\da-f]{32})"/g;

export function pruneHourly(home: Store): void {
  const last = statOf(join(home.dir, 'pruned'));
  if (last && Date.now() - last.mtimeMs < HOUR_MS) return;
  home.writeBytes('pruned', '');
  if (last) prune(home, Date.now());
}

/** Drops old changes and idle workspaces, then the blobs that nothing refers to. Recent shelf entries always stay. */
export function prune(home: Store, now: number): void {
  const ageOf = (store: Store, name: string): number => now - (statOf(join(store.dir, name))?.mtimeMs ?? now);
  for (const [folder, life] of Object.entries(LEFTOVER_LIFE_MS)) {
    const store = home.within(folder);
    for (const name of store.list()) if (ageOf(store, name) > life) store.remove(name);
  }
  const workspaces = home.within('workspaces');
  for (const name of workspaces.list()) {
    const store = workspaces.within(name);
    const isIdle = ageOf(workspaces, name) > IDLE_LIFE_MS;
    // What the user decided, and what a crash left undone, outlast any idle time.
    if (isIdle) for (const part of ['changes', 'logs', 'memory', 'cache', 'tree.json']) store.remove(part);
    const history = new History(store);
    for (const record of [...history.recent()].slice(KEPT_CHANGES)) {
      if (record.place !== 'shelf' || now - record.at > SHELF_LIFE_MS) history.remove(record);
    }
  }
  const blobs = new Blobs(home);
  const live = liveBlobs(home, blobs);
  for (const shard of blobs.store.children()) {
    for (const hash of shard.list()) if (!live.has(hash) && ageOf(shard, hash) > HOUR_MS) shard.remove(hash);
  }
}

function liveBlobs(home: Store, blobs: Blobs): Set<string> {
  const live = new Set<string>();
  const followed = new Set<string>();
  const mark = (json: Buffer | undefined): void => {
    for (const [, role, hash = ''] of json?.toString().matchAll(REFERENCE) ?? []) {
      live.add(hash);
      if (role === 'hash' || followed.has(hash)) continue;
      followed.add(hash);
      mark(blobs.find(hash));
    }
  };
  const workspaces = home.within('workspaces').children();
  const referrers = [
    home.within('calls'),
    ...home.within('streams').children(),
    ...workspaces.flatMap((store) => [store, store.within('changes'), store.within('memory')]),
  ];
  for (const store of referrers) {
    for (const name of store.list()) if (name.endsWith('.json')) mark(store.readBytes(name));
  }
  return live;
}
