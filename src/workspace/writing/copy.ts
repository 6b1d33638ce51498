import * as fs from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { isWithin } from '../../system/paths.ts';
import { ABSENT, type Entry, type FileChange, readEntry, statOf } from '../entry.ts';
import { listNames } from '../native-path.ts';
import { locate } from '../root.ts';
import { type Snapshot, walkSnapshot } from '../snapshots/snapshot.ts';
import type { Blobs } from '../state/blobs.ts';
import { writeFiles } from './disk.ts';

const MAX_COPIED_PATHS = 30_000;
const MAX_IGNORED_FILE_BYTES = 1024 * 1024;
/** Build output is never shared: the original would be served what the copy compiled. */
const SHARED_FOLDERS = new Set(['node_modules', '.venv', 'venv', 'vendor']);

/**
 * Lays a snapshot of `root` out in `target`, with each of `files` at its `after`. Dependencies are linked.
 * False if the tree is too large for that.
 */
export function copyTree(
  blobs: Blobs,
  root: string,
  snapshot: Snapshot,
  files: readonly FileChange[],
  target: string,
): boolean {
  const sources = new Map<string, Entry>();
  const ignored = new Map<string, Entry>();
  for (const [path, { entry }] of walkSnapshot(blobs, root, snapshot)) {
    if (sources.size > MAX_COPIED_PATHS) return false;
    if (entry) sources.set(path, entry.kind === 'uncopied' ? { kind: 'link', target: path } : entry);
    else for (const [inner, standIn] of standInsFor(blobs, root, path)) ignored.set(inner, standIn);
  }
  for (const { path, after } of files) if (isWithin(root, path) && after.kind !== 'uncopied') sources.set(path, after);
  fs.mkdirSync(target, { recursive: true });
  // Sources go last, so that they are newer than any object file among the ignored.
  for (const entries of [ignored, sources]) {
    writeFiles(
      blobs,
      [...entries].map(([path, after]) => ({ path: join(target, relative(root, path)), before: ABSENT, after })),
    );
  }
  return true;
}

/** A workspace's own packages are links in node_modules, which in the copy must lead to the copy. */
function standInsFor(blobs: Blobs, root: string, path: string): [string, Entry][] {
  const inside = (dir: string): string[] => listNames(dir).map((name) => join(dir, name));
  const isPackageFolder = basename(path) === 'node_modules' && statOf(path)?.isDirectory();
  const packages = isPackageFolder
    ? inside(path).flatMap((one) => (basename(one).startsWith('@') ? inside(one) : one))
    : [];
  const links = packages.map((one): [string, Entry] => {
    const real = locate(one);
    const isOwn = isWithin(root, real) && !relative(root, real).includes('node_modules');
    return [one, { kind: 'link', target: isOwn ? relative(dirname(one), real) : one }];
  });
  return isPackageFolder ? links : [[path, standIn(blobs, path)]];
}

/** Tests may need a small ignored file, such as `.env` or a generated version module. */
function standIn(blobs: Blobs, path: string): Entry {
  if (SHARED_FOLDERS.has(basename(path))) return { kind: 'link', target: path };
  const stats = statOf(path);
  const isSmallFile = stats?.isFile() && stats.size <= MAX_IGNORED_FILE_BYTES && basename(path) !== '.git';
  const entry = isSmallFile ? readEntry(blobs, path) : ABSENT;
  return entry.kind === 'file' ? entry : ABSENT;
}
