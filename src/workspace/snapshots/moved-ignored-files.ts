// Snapshots hold no copy of ignored files, but a folder that is moved or removed takes its own along.

import { basename, join, sep } from 'node:path';
import { isDisposable } from '../../runners/list.ts';
import { ABSENT, type FileChange, readEntry } from '../entry.ts';
import { listNames } from '../native-path.ts';
import type { Blobs } from '../state/blobs.ts';
import { loadListing, type Snapshot } from './snapshot.ts';

const MAX_PATHS = 2000;

export interface MovedIgnoredFiles {
  /** The moves of ignored files, as changes. */
  files: FileChange[];
  /** Whether some are gone for good. */
  isLoss: boolean;
}

/** `seen` is what comparing the two snapshots showed. */
export function findMovedIgnoredFiles(
  blobs: Blobs,
  root: string,
  from: Snapshot | undefined,
  to: Snapshot,
  seen: readonly FileChange[],
): MovedIgnoredFiles {
  const departed = seen.some(({ before }) => before.kind === 'folder') ? ignoredInRemoved(blobs, root, from, to) : [];
  if (departed.length === 0) return { files: [], isLoss: false };
  const created = seen.filter(({ before }) => before.kind === 'absent').map(({ path }) => path);
  const arrived = new Set([...ignoredInRemoved(blobs, root, to, from), ...created]);
  const files: FileChange[] = [];
  const follow = (old: string, now: string): void => {
    const entry = readEntry(blobs, now);
    files.push({ path: old, before: entry, after: ABSENT }, { path: now, before: ABSENT, after: entry });
    if (entry.kind === 'folder' && files.length < MAX_PATHS)
      for (const name of listNames(now)) follow(join(old, name), join(now, name));
  };
  const untraced = departed.filter((old) => {
    const namesakes = [...arrived].filter((path) => basename(path) === basename(old));
    const [now] = namesakes.sort((a, b) => commonEnd(b, old) - commonEnd(a, old));
    if (now && arrived.delete(now)) follow(old, now);
    return !now;
  });
  return files.length < MAX_PATHS ? { files, isLoss: untraced.length > 0 } : { files: [], isLoss: true };
}

/** The ignored paths of `from` whose folder is not in `to`. */
function ignoredInRemoved(blobs: Blobs, dir: string, from: Snapshot | undefined, to: Snapshot | undefined): string[] {
  if (from === to) return [];
  const later = loadListing(blobs, to);
  return [...loadListing(blobs, from)].flatMap(([name, { entry, listing }]) => {
    const isHiddenNow = later.has(name) && !later.get(name)?.entry;
    if (listing && !isHiddenNow) return ignoredInRemoved(blobs, join(dir, name), listing, later.get(name)?.listing);
    return !entry && !to && !isDisposable(name) ? [join(dir, name)] : [];
  });
}

function commonEnd(a: string, b: string): number {
  const others = b.split(sep).reverse();
  return a
    .split(sep)
    .reverse()
    .findIndex((name, index) => name !== others[index]);
}
