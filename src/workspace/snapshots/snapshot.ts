// A snapshot is the hash of a folder's listing. A listing is a blob that names its subfolders' listings, so two
// snapshots share all that did not change, and comparing them costs only what did.

import { join, relative, sep } from 'node:path';
import { indexBy } from '../../system/collections.ts';
import { digest } from '../../system/digest.ts';
import { attempt } from '../../system/errors.ts';
import { isWithin } from '../../system/paths.ts';
import { ABSENT, type Entry, type FileChange, identity, isFileChange, isSame } from '../entry.ts';
import type { Blobs } from '../state/blobs.ts';

export type Snapshot = string;

/** Made from the names, modes and bytes of files alone, so that equal worktrees have equal ids. */
export type TreeId = string;

export interface Item {
  /** Absent for an ignored path. */
  entry?: Entry;
  /** For a folder. */
  listing?: Snapshot;
  /** For a folder that holds any file. */
  tree?: TreeId;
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

/** The id of the snapshot of `dir`, or of what it would be with the changes `undone` taken back. */
export function treeIdOf(blobs: Blobs, dir: string, snapshot?: Snapshot, undone: readonly FileChange[] = []): TreeId {
  const listing = loadListing(blobs, snapshot);
  const inside = undone.filter((file) => isFileChange(file) && file.path !== dir && isWithin(dir, file.path));
  for (const [name, files] of indexBy(inside, ({ path }) => relative(dir, path).split(sep, 1))) {
    const [path, item] = [join(dir, name), listing.get(name)];
    if (item && !item.entry) continue;
    const entry = files.find((file) => file.path === path)?.before;
    listing.set(name, isFileOrLink(entry) ? { entry } : { tree: treeIdOf(blobs, path, item?.listing, files) });
  }
  return idOfListing(listing);
}

/** Empty for a folder with no file in or below it, as git would see it. */
export function idOfListing(listing: Listing): TreeId {
  const lines = [...listing].flatMap(([name, { entry, tree }]) => {
    const content = isFileOrLink(entry) ? identity(entry) : tree;
    return content ? `${name}\0${content}` : [];
  });
  return lines.length > 0 ? digest(lines.sort().join('\0')) : '';
}

/** The files that differ. Undefined if either snapshot is missing, or was pruned. */
export function changesBetween(blobs: Blobs, dir: string, from?: Snapshot, to?: Snapshot): FileChange[] | undefined {
  return from && to ? attempt(() => compareSnapshots(blobs, dir, from, to).filter(isFileChange)) : undefined;
}

function isFileOrLink(entry: Entry | undefined): entry is Entry {
  return entry !== undefined && entry.kind !== 'folder' && entry.kind !== 'absent';
}
