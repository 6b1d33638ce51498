// Keeps the state within its limits of age, count and bytes.

import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSteps } from '../sessions/session.ts';
import { modifiedAt } from '../system/files.ts';
import { isSecretFile } from '../system/secret-files.ts';
import { hashesOf, statOf } from '../workspace/entry.ts';
import { FIRST_SCAN_FILE, isRemoved } from '../workspace/snapshots/tree.ts';
import { Blobs, TREE_FILE } from '../workspace/state/blobs.ts';
import { isLocked } from '../workspace/state/file-lock.ts';
import type { Store } from '../workspace/state/store.ts';
import { JOURNAL_FILE } from '../workspace/writing/journal.ts';
import { type ChangeRecord, History, isOnRecentShelf, SHELF_LIFE_MS } from './records.ts';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;
const KEPT_CHANGES = 200;
const IDLE_LIFE_MS = 30 * DAY_MS;
const LEFTOVER_LIFE_MS = {
  calls: DAY_MS,
  anchors: DAY_MS,
  scratch: DAY_MS,
  sessions: SHELF_LIFE_MS,
  databases: SHELF_LIFE_MS,
};
/** For what may be dropped: old versions of files, records and logs. */
const BUDGET_BYTES = 64 * 1024 ** 2;
const REPOSITORY_BYTES = { ledgers: 32 * 1024 ** 2, results: 8 * 1024 ** 2, profiles: 1024 ** 2 };
const PRUNE_AFTER_BYTES = BUDGET_BYTES / 8;
/** The file `grown` gets a byte for each unit recorded. Appending needs no lock, and its size is the sum. */
const GROWTH_UNIT_BYTES = 4096;
/** What a workspace's next call makes again. */
const REBUILT_PARTS = ['red', 'cache', TREE_FILE, 'attributes.json'];

const REFERENCE = /"(hash|snapshot|listing)":"([\da-f]{32})"/g;
const LISTED_FILE = /\["([^"]*)",\{"entry":\{"kind":"file","hash":"\w+"/g;

/** Something that wants blobs kept, and can do without them. */
interface Claim {
  at: number;
  hashes: string[];
  ownBytes?: number;
  /** Kept even over the budget. */
  isFirm?: boolean;
  drop?(): void;
}

/** Counts a new record towards the next pruning. */
export function noteGrowth(home: Store, history: History, record: ChangeRecord): void {
  const blobs = new Blobs(home);
  const bytes = hashesOf(record.files).reduce((sum, hash) => sum + blobs.sizeOf(hash), history.sizeOf(record));
  appendFileSync(join(home.dir, 'grown'), Buffer.alloc(Math.ceil(bytes / GROWTH_UNIT_BYTES)), { mode: 0o600 });
}

/** Hourly, and whenever much was recorded. The caller holds the locks of `own`. */
export function pruneIfDue(home: Store, own: readonly Store[]): void {
  const last = statOf(join(home.dir, 'pruned'));
  const hasGrown = (statOf(join(home.dir, 'grown'))?.size ?? 0) * GROWTH_UNIT_BYTES > PRUNE_AFTER_BYTES;
  if (last && Date.now() - last.mtimeMs < HOUR_MS && !hasGrown) return;
  home.writeBytes('pruned', '');
  if (last || hasGrown) prune(home, Date.now(), own);
}

/** Drops what is too old or over the budget, then the blobs that nothing refers to. */
export function prune(home: Store, now: number, own: readonly Store[] = []): void {
  const ageOf = (store: Store, name: string): number => now - (statOf(join(store.dir, name))?.mtimeMs ?? Number.NaN);
  const workspaces = home.within('workspaces').children();
  if (workspaces.some((store) => ageOf(store, FIRST_SCAN_FILE) < HOUR_MS)) return;
  home.remove('grown');
  for (const [folder, life] of Object.entries(LEFTOVER_LIFE_MS)) {
    const store = home.within(folder);
    for (const name of store.list()) if (ageOf(store, name) > life) store.remove(name);
  }
  // What the user decided, and what a crash left undone, outlast any idle time.
  for (const idle of workspaces.filter((store) => ageOf(store, '.') > IDLE_LIFE_MS)) {
    for (const part of ['changes', 'logs', ...REBUILT_PARTS]) idle.remove(part);
  }
  // Its history stays, within the budget.
  for (const removed of workspaces.filter(isRemoved)) for (const part of REBUILT_PARTS) removed.remove(part);

  for (const repository of home.within('repositories').children()) pruneRepository(repository, now);

  const blobs = new Blobs(home);
  const busy = workspaces.filter((store) => isLocked(store) && !own.some(({ dir }) => dir === store.dir));
  const live = neededBlobs(home, blobs);
  const records = workspaces.flatMap((store) => claimsOfRecords(store, now, busy.includes(store), live));
  const dropped = overBudget(rank(records, home), live, blobs);
  // Added last, or the caller's own change would cost the budget nothing.
  for (const store of workspaces)
    for (const [, , hash = ''] of referencesIn(store.readBytes(JOURNAL_FILE))) live.add(hash);
  const lastClaimed = new Map<string, number>();
  for (const { at, hashes, drop } of dropped) {
    drop?.();
    for (const hash of hashes) lastClaimed.set(hash, Math.max(at, lastClaimed.get(hash) ?? 0));
  }
  // A call under way refers to a blob only some time after it has stored it, which makes the blob young again.
  const graceMs = busy.length > 0 ? HOUR_MS : MINUTE_MS;
  for (const shard of blobs.store.children()) {
    for (const hash of shard.list().filter((name) => !live.has(name))) {
      if (ageOf(shard, hash) > Math.min(graceMs, now - (lastClaimed.get(hash) ?? 0) - 1)) shard.remove(hash);
    }
  }
}

/** All worktrees of a repository share its budgets. The newest file of each folder stays, whatever its size. */
function pruneRepository(repository: Store, now: number): void {
  for (const [folder, budget] of Object.entries(REPOSITORY_BYTES)) {
    const store = repository.within(folder);
    const files = store.list().map((name) => ({ name, at: modifiedAt(join(store.dir, name)) }));
    let used = 0;
    for (const [index, { name, at }] of files.sort((a, b) => b.at - a.at).entries()) {
      used += Math.max(store.sizeOf(name), GROWTH_UNIT_BYTES);
      if (now - at > IDLE_LIFE_MS || (index > 0 && used > budget)) store.remove(name);
    }
  }
}

/** The blobs of the latest snapshots, pins, open calls and holds. */
function neededBlobs(home: Store, blobs: Blobs): Set<string> {
  const needed = new Set<string>();
  const followed = new Set<string>();
  const mark = (json: Buffer | string | undefined, withContent: boolean): void => {
    for (const [, role, hash = ''] of referencesIn(json)) {
      if (role !== 'hash' || withContent) needed.add(hash);
      if (role === 'hash' || followed.has(hash)) continue;
      followed.add(hash);
      mark(withoutSecrets(blobs.find(hash)), withContent);
    }
  };
  const markAll = (store: Store, withContent: boolean): void => {
    for (const name of store.list())
      if (name.endsWith('.json') && name !== JOURNAL_FILE) mark(store.readBytes(name), withContent);
  };
  const workspaces = home.within('workspaces').children();
  for (const store of [home.within('calls'), ...workspaces]) markAll(store, true);
  // To a ledger, a file whose old text is gone has changed as a whole.
  for (const repository of home.within('repositories').children()) markAll(repository.within('ledgers'), false);
  for (const session of home.within('sessions').children()) {
    for (const hash of readSteps(session).held.flatMap(({ files }) => hashesOf(files))) needed.add(hash);
  }
  return needed;
}

/** Removes the records that are too many. The recent shelf makes no claim: its blobs are added to `needed`. */
function claimsOfRecords(store: Store, now: number, isBusy: boolean, needed: Set<string>): Claim[] {
  const history = new History(store);
  return [...history.recent()].flatMap((record, index) => {
    const hashes = hashesOf(record.files);
    const drop = (): void => history.remove(record);
    if (isOnRecentShelf(record, now)) for (const hash of hashes) needed.add(hash);
    else if (index >= KEPT_CHANGES) drop();
    else return { at: record.at, hashes, ownBytes: history.sizeOf(record), isFirm: isBusy, drop };
    return [];
  });
}

/** The latest change, for `undo`; the files as each session found them, for its stop; then all else, newest first. */
function rank(records: readonly Claim[], home: Store): Claim[] {
  const newestFirst = (claims: readonly Claim[]): Claim[] => claims.toSorted((a, b) => b.at - a.at);
  const sessions = home
    .within('sessions')
    .children()
    .map((session) => readSteps(session).all);
  const steps = sessions.flat().map(({ at = 0, files }) => ({ at, hashes: hashesOf(files) }));
  const starts = sessions.map((all) => {
    const firsts = new Map(
      all
        .flatMap(({ files }) => files)
        .toReversed()
        .map(({ path, before }) => [path, before]),
    );
    const hashes = [...firsts.values()].flatMap((entry) => (entry.kind === 'file' ? entry.hash : []));
    return { at: all.at(-1)?.at ?? 0, hashes };
  });
  const latest = newestFirst(records).find(({ hashes }) => hashes.length > 0);
  const others = records.filter((record) => record !== latest);
  return [
    ...(latest ? [{ ...latest, isFirm: true }] : []),
    ...newestFirst(starts),
    ...newestFirst([...others, ...steps]),
  ];
}

/** The claims that do not fit. The blobs of the others are added to `live`. */
function overBudget(claims: readonly Claim[], live: Set<string>, blobs: Blobs): Claim[] {
  let left = BUDGET_BYTES;
  let isHistoryCut = false;
  return claims.filter(({ hashes, ownBytes = 0, isFirm, drop }) => {
    const added = [...new Set(hashes)].filter((hash) => !live.has(hash));
    const bytes = added.reduce((sum, hash) => sum + blobs.sizeOf(hash), ownBytes);
    // With a gap in the records, `undo` would pass over a change in silence.
    if (!isFirm && (bytes > left || (drop && isHistoryCut))) {
      isHistoryCut ||= drop !== undefined;
      return true;
    }
    left = Math.max(left - bytes, 0);
    for (const hash of added) live.add(hash);
    return false;
  });
}

/** A listing has the hashes of secret files, but is no reason to keep a copy of one. */
function withoutSecrets(listing: Buffer | undefined): string | undefined {
  return listing?.toString().replace(LISTED_FILE, (item, name: string) => (isSecretFile(name) ? '' : item));
}

function referencesIn(json: Buffer | string | undefined): Iterable<RegExpMatchArray> {
  return json?.toString().matchAll(REFERENCE) ?? [];
}
