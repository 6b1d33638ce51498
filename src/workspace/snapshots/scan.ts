import type { Stats } from 'node:fs';
import { sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { digest } from '../../system/digest.ts';
import { CLOCK_TICK_MS } from '../../system/files.ts';
import { isWithin } from '../../system/paths.ts';
import { isSecretFile } from '../../system/secret-files.ts';
import { MAX_FILE_BYTES, readEntry } from '../entry.ts';
import type { Blobs } from '../state/blobs.ts';
import { isPlaceholder } from '../state/placeholders.ts';
import type { IgnoreRules } from './ignore-rules.ts';
import { namesIn, rulesIn, stampOf, statIfAllowed, walkFiles } from './plain-walk.ts';
import { type Item, idOfListing, type Listing, parseListing, type Snapshot, saveListing } from './snapshot.ts';
import type { Watcher } from './watcher.ts';

const MAX_PATHS = 250_000;
const MAX_COPIED_BYTES = 2 * 1024 ** 3;
/** Past this much, a scan makes sure that the tree is within the limits before it copies more. */
const MEASURE_FROM_BYTES = 32 * 1024 ** 2;
const PAUSE_EVERY_MS = 50;
/** Some file systems keep times in whole seconds. */
const SECOND_MS = 1000;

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
  /** The files in and below it of which a snapshot has only the hash. */
  secrets: string[];
  /** The key of the rules that it was read under. Empty if it was loaded, not read. */
  rules: string;
}

/** One pass over a tree. It reads only the files whose stamp moved, and only the folders that the watcher saw change. */
export class Scan {
  private paths = 0;
  private bytesUntilMeasuring = MEASURE_FROM_BYTES;
  private lastPause = Date.now();

  constructor(
    private readonly blobs: Blobs,
    private readonly root: { dir: string; rules: IgnoreRules },
    private readonly skipped: string,
    private readonly watcher?: Watcher,
  ) {}

  async folder(dir: string, stats: Stats | undefined, inherited: IgnoreRules, known?: Folder): Promise<Folder> {
    if (known?.rules === inherited.key && this.watcher?.isQuiet(dir, stats)) {
      this.count(known.size);
      return known;
    }
    this.watcher?.watch(dir, stats);
    const names = namesIn(dir);
    this.count(names.length);
    const rules = rulesIn(dir, names, inherited);
    const folder = emptyFolder(inherited.key);
    for (const name of names) {
      if (Date.now() - this.lastPause > PAUSE_EVERY_MS) await this.pause();
      const path = `${dir}${sep}${name}`;
      const stats = statIfAllowed(path);
      if (!stats || isPlaceholder(stats)) continue;
      folder.size++;
      if (this.passesOver(path, stats, rules)) {
        folder.listing.set(name, {});
      } else if (stats.isDirectory()) {
        const before = known?.subfolders.get(name) ?? this.load(known?.listing.get(name)?.listing);
        const subfolder = await this.folder(path, stats, rules, before);
        folder.subfolders.set(name, subfolder);
        const item = known?.listing.get(name);
        const tree = item?.listing === subfolder.snapshot ? item.tree : idOfListing(subfolder.listing);
        folder.listing.set(name, { entry: readEntry(this.blobs, path, stats), listing: subfolder.snapshot, tree });
        folder.size += subfolder.size;
        if (subfolder.hardLinks.length > 0) folder.hardLinks = folder.hardLinks.concat(subfolder.hardLinks);
        if (subfolder.secrets.length > 0) folder.secrets = folder.secrets.concat(subfolder.secrets);
      } else {
        folder.listing.set(name, this.file(path, stats, known?.listing.get(name)));
        if (stats.nlink > 1) folder.hardLinks.push(path);
        if (isSecretFile(name)) folder.secrets.push(path);
      }
    }
    for (const name of known?.subfolders.keys() ?? []) {
      if (!folder.listing.has(name)) this.watcher?.forget(`${dir}${sep}${name}`);
    }
    // A write through a hard link's other name raises no event here.
    if (folder.hardLinks.length > 0) this.watcher?.disturb(dir);
    folder.snapshot =
      known && isEqual(known.listing, folder.listing) ? known.snapshot : saveListing(this.blobs, folder.listing);
    return folder;
  }

  /** A stored folder, for its stamps. */
  load(snapshot: Snapshot | undefined): Folder | undefined {
    const bytes = snapshot && this.blobs.find(snapshot);
    return bytes ? { ...emptyFolder(''), snapshot, listing: parseListing(bytes) } : undefined;
  }

  /** A first scan can take long, and meanwhile the daemon must go on answering. */
  private async pause(): Promise<void> {
    await setImmediate();
    this.lastPause = Date.now();
  }

  private passesOver(path: string, stats: Stats, rules: IgnoreRules): boolean {
    const reason = path === this.skipped ? 'name' : rules.reasonToIgnore(path, stats.isDirectory());
    if (reason) this.watcher?.forget(path);
    // It counts again once its marker is gone.
    if (reason === 'marker') this.watcher?.watch(path, stats);
    return reason !== undefined;
  }

  private count(paths: number): void {
    this.paths += paths;
    if (this.paths > MAX_PATHS) throw new TreeTooLarge(`the project has over ${MAX_PATHS} files`);
  }

  private measure(): void {
    let [files, bytes] = [0, 0];
    for (const { path, stats } of walkFiles(this.root.dir, this.root.rules)) {
      if (isWithin(this.skipped, path)) continue;
      bytes += copiedSize(stats);
      if (bytes > MAX_COPIED_BYTES) throw new TreeTooLarge('the project has over 2 GB of files');
      if (++files > MAX_PATHS) throw new TreeTooLarge(`the project has over ${MAX_PATHS} files`);
    }
    this.bytesUntilMeasuring = Number.POSITIVE_INFINITY;
  }

  private file(path: string, stats: Stats, known: Item | undefined): Item {
    const stamp = stampOf(stats);
    if (known?.stamp === stamp) return known;
    this.bytesUntilMeasuring -= copiedSize(stats);
    if (this.bytesUntilMeasuring < 0) this.measure();
    // A second write within one tick of the file system's clock would leave the stamp as it is.
    const tickMs = stats.ctimeMs % SECOND_MS === 0 ? SECOND_MS : CLOCK_TICK_MS;
    const isSettled = Date.now() - stats.ctimeMs > 2 * tickMs;
    const blobs = isSecretFile(path) ? { put: digest } : this.blobs;
    return { entry: readEntry(blobs, path, stats), stamp: isSettled ? stamp : undefined };
  }
}

function copiedSize({ size }: Stats): number {
  return size <= MAX_FILE_BYTES ? size : 0;
}

function emptyFolder(rules: string): Folder {
  return { snapshot: '', listing: new Map(), subfolders: new Map(), size: 0, hardLinks: [], secrets: [], rules };
}

/** A file that has merely settled is not worth a new snapshot: its stamp is stored with the next change beside it. */
function isEqual(known: Listing, now: Listing): boolean {
  const isSameItem = (old: Item, item: Item | undefined): boolean =>
    old === item || JSON.stringify(old) === JSON.stringify(old.stamp ? item : item && { ...item, stamp: undefined });
  return known.size === now.size && [...known].every(([name, old]) => isSameItem(old, now.get(name)));
}
