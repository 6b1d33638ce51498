import { readFileSync, type Stats } from 'node:fs';
import { sep } from 'node:path';
import { hasCode, ifPresent } from '../system/errors.ts';
import type { Blobs } from './blobs.ts';
import { MAX_FILE_BYTES, readEntry, statOf } from './entry.ts';
import type { IgnoreRules } from './ignore-rules.ts';
import { listNames } from './native-path.ts';
import { type Item, type Listing, loadListing, type Snapshot, saveListing } from './snapshot.ts';
import type { Watcher } from './watcher.ts';

export const MAX_PATHS = 250_000;
const MAX_COPIED_BYTES = 2 * 1024 ** 3;

export class TreeTooLarge extends Error {}

/** One folder of a snapshot, as a long-lived process keeps it. */
export interface Folder {
  snapshot: Snapshot;
  listing: Listing;
  subfolders: Map<string, Folder>;
  /** The number of paths in and below it. */
  size: number;
  /** The files in and below it that have more than one name. */
  hardLinks: string[];
  /** The key of the rules that it was read under. Empty if it was loaded, not read. */
  rules: string;
}

/** One pass over a tree. It reads only the files whose stamp moved, and only the folders that the watcher saw change. */
export class Scan {
  private paths = 0;
  private copiedBytes = 0;

  constructor(
    private readonly blobs: Blobs,
    private readonly skipped: string,
    private readonly watcher?: Watcher,
  ) {}

  folder(dir: string, inherited: IgnoreRules, known?: Folder): Folder {
    if (known?.rules === inherited.key && this.watcher?.isQuiet(dir)) return known;
    this.watcher?.watch(dir);
    const names = this.namesIn(dir);
    const own = names.includes('.gitignore') ? ifPresent(() => readFileSync(`${dir}${sep}.gitignore`, 'utf8')) : '';
    const rules = inherited.with(dir, own ?? '');
    const folder: Folder = {
      snapshot: '',
      listing: new Map(),
      subfolders: new Map(),
      size: 0,
      hardLinks: [],
      rules: inherited.key,
    };
    for (const name of names) {
      const path = `${dir}${sep}${name}`;
      const stats = statOf(path);
      if (!stats) continue;
      folder.size++;
      if (path === this.skipped || rules.ignores(path, stats.isDirectory())) {
        folder.listing.set(name, {});
      } else if (stats.isDirectory()) {
        const subfolder = this.folder(
          path,
          rules,
          known?.subfolders.get(name) ?? this.load(known?.listing.get(name)?.listing),
        );
        folder.subfolders.set(name, subfolder);
        folder.listing.set(name, { entry: readEntry(this.blobs, path, stats), listing: subfolder.snapshot });
        folder.size += subfolder.size;
        folder.hardLinks = folder.hardLinks.concat(subfolder.hardLinks);
      } else {
        folder.listing.set(name, this.file(path, stats, known?.listing.get(name)));
        if (stats.nlink > 1) folder.hardLinks.push(path);
      }
    }
    // A write through a hard link's other name raises no event here.
    if (folder.hardLinks.length > 0) this.watcher?.disturb(dir);
    folder.snapshot =
      known && isEqual(known.listing, folder.listing) ? known.snapshot : saveListing(this.blobs, folder.listing);
    return folder;
  }

  /** A stored folder, for its stamps. */
  load(snapshot: Snapshot | undefined): Folder | undefined {
    if (!snapshot || !this.blobs.find(snapshot)) return undefined;
    return {
      snapshot,
      listing: loadListing(this.blobs, snapshot),
      subfolders: new Map(),
      size: 0,
      hardLinks: [],
      rules: '',
    };
  }

  private namesIn(dir: string): string[] {
    let names: string[] = [];
    try {
      names = listNames(dir);
    } catch (error) {
      if (!hasCode(error, 'EACCES', 'EPERM', 'ENOENT', 'ENOTDIR')) throw error;
    }
    this.paths += names.length;
    if (this.paths > MAX_PATHS) throw new TreeTooLarge(`the project has over ${MAX_PATHS} files`);
    return names;
  }

  private file(path: string, stats: Stats, known: Item | undefined): Item {
    const stamp = `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;
    if (known?.stamp === stamp) return known;
    if (stats.size <= MAX_FILE_BYTES) this.copiedBytes += stats.size;
    if (this.copiedBytes > MAX_COPIED_BYTES) throw new TreeTooLarge('the project has over 2 GB of files');
    // A second write within one tick of the file system's clock would leave the stamp as it is.
    const tickMs = stats.ctimeMs % 1000 === 0 ? 2000 : 20;
    const isSettled = Date.now() - stats.ctimeMs > tickMs;
    return { entry: readEntry(this.blobs, path, stats), stamp: isSettled ? stamp : undefined };
  }
}

function isEqual(a: Listing, b: Listing): boolean {
  const isSameItem = (x: Item, y: Item | undefined): boolean => x === y || JSON.stringify(x) === JSON.stringify(y);
  return a.size === b.size && [...a].every(([name, item]) => isSameItem(item, b.get(name)));
}
