// A copy of a file such as `.env` stays in the state only while something may have to put it back.

import { join } from 'node:path';
import { z } from 'zod';
import { Session } from '../sessions/session.ts';
import { attempt } from '../system/errors.ts';
import { CLOCK_TICK_MS } from '../system/files.ts';
import { isSecretFile } from '../system/secret-files.ts';
import { hashesOf, statOf } from '../workspace/entry.ts';
import { Blobs } from '../workspace/state/blobs.ts';
import { isLocked, lockedSince } from '../workspace/state/file-lock.ts';
import { PINS_FILE } from '../workspace/state/pins.ts';
import { removeAbandonedFolders } from '../workspace/state/scratch.ts';
import type { Store } from '../workspace/state/store.ts';
import { openWorkspace } from '../workspace/workspace.ts';
import { JOURNAL_FILE } from '../workspace/writing/journal.ts';
import { type ChangeRecord, History, isOnRecentShelf } from './records.ts';

/** Has the root of each record with a secret file, under its id, so that the other records need not be read. */
const INDEX = 'secret-changes';
/** How long `undo` reaches such a change, if its agent's session lasts. */
const UNDO_LIFE_MS = 86_400_000;

export function noteSecretFiles(home: Store, { files, root, verdict }: ChangeRecord): void {
  if (!files.some(({ path }) => isSecretFile(path))) return;
  home.within(INDEX).write(verdict.id, root);
  home.within(INDEX).flush([verdict.id]);
}

/** Never throws: what is left now goes with a later call. */
export function dropSecretCopies(home: Store, now: number = Date.now()): void {
  attempt(() => removeAbandonedFolders(home));
  attempt(() => dropBlobs(home, now));
}

function dropBlobs(home: Store, now: number): void {
  const { secrets } = new Blobs(home);
  const hashes = secrets.list();
  if (hashes.length === 0) return;
  const workspaces = home.within('workspaces').children();
  const storedAt = (hash: string): number => statOf(join(secrets.dir, hash))?.mtimeMs ?? 0;
  // A call refers to a blob only some time after it has stored it, but does both under a lock.
  const lockedAt = workspaces.filter(isLocked).map((store) => lockedSince(store) - CLOCK_TICK_MS);
  const candidates = new Map(hashes.map((hash) => [hash, storedAt(hash)]));
  const calls = home.within('calls');
  const inUse = [
    ...calls.list().map((name) => calls.readBytes(name)),
    ...workspaces.flatMap((store) => [JOURNAL_FILE, PINS_FILE].map((name) => store.readBytes(name))),
    ...home
      .within('sessions')
      .children()
      .map((store) => store.readBytes('state.json')),
    ...recordsInReach(home, now).flatMap(({ files }) => hashesOf(files)),
  ].join();
  for (const [hash, at] of candidates) {
    const isIdle = at === storedAt(hash) && lockedAt.every((since) => at < since);
    if (isIdle && !inUse.includes(hash)) secrets.remove(hash);
  }
}

/** Those that `resume` or `undo` may still be asked for. The others leave the index. */
function recordsInReach(home: Store, now: number): ChangeRecord[] {
  const index = home.within(INDEX);
  const mayBeUndone = ({ place, at, sessionId }: ChangeRecord): boolean =>
    place === 'disk' && now - at <= UNDO_LIFE_MS && statOf(new Session(home, sessionId).store.dir) !== undefined;
  return index.list().flatMap((id) => {
    const root = index.read(id, z.string());
    const [record] = root === undefined ? [] : new History(openWorkspace(home, root).store).recent(id);
    if (record && (isOnRecentShelf(record, now) || mayBeUndone(record))) return record;
    // A record is briefly absent while it is replaced, and its session is written after it.
    if (root === undefined || !isLocked(openWorkspace(home, root).store)) index.remove(id);
    return [];
  });
}
