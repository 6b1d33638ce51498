// A snapshot is the hash of a folder's listing. A listing is a blob that names its subfolders' listings, so two
// snapshots share all that did not change, and comparing them costs only what did.

import { join } from 'node:path';
import { ABSENT, type Entry, type FileChange, isSame } from '../entry.ts';
import type { Blobs } from '../state/blobs.ts';

export type Snapshot = string;

export interface Item {
  /** Absent for an ignored path. */
  entry?: Entry;
  /** For a folder. */
  listing?: Snapshot;
  /** While a file's stamp is the same, so is its entry. */
  stamp?: string;
}

export type Listing = Map<string, Item>;

export function saveListing(blobs: Blobs, listing: Listing): Snapshot {
  return blobs.put(JSON.stringify([...listing]));
}

export function loadListing(blobs: Blobs, snapshot: Snapshot | undefined): Listing {
  return snapshot ? parseListing(blobs.get(snapshot)) : new Map();
}

export function parseListing(bytes: Buffer): Listing {
  return new Map(JSON.parse(bytes.toString()) as [string, Item][]);
}

/** A path that either snapshot ignores is left out: a file that a new rule hides or shows was not deleted or made. */
export function compareSnapshots(blobs: Blobs, dir: string, from?: Snapshot, to?: Snapshot): FileChange[] {
  if (from === to) return [];
  const [earlier, later] = [loadListing(blobs, from), loadListing(blobs, to)];
  return [...new Set([...earlier.keys(), ...later.keys()])].flatMap((name) => {
    const { entry: before, listing: listingBefore } = earlier.get(name) ?? { entry: ABSENT };
    const { entry: after, listing: listingAfter } = later.get(name) ?? { entry: ABSENT };
    if (!before || !after) return [];
    const path = join(dir, name);
    const inside = compareSnapshots(blobs, path, listingBefore, listingAfter);
    return isSame(before, after) ? inside : [{ path, before, after }, ...inside];
  });
}

/** Every path of a snapshot, each folder before its content. */
export function* walkSnapshot(blobs: Blobs, dir: string, snapshot: Snapshot): Generator<[string, Item]> {
  for (const [name, item] of loadListing(blobs, snapshot)) {
    yield [join(dir, name), item];
    if (item.listing) yield* walkSnapshot(blobs, join(dir, name), item.listing);
  }
}
