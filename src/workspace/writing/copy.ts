import * as fs from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { namesOf } from '../../runners/list.ts';
import { ifAllowed } from '../../system/errors.ts';
import { ancestors, isWithin } from '../../system/paths.ts';
import { isSecretFile } from '../../system/secret-files.ts';
import { type Entry, type FileChange, statOf } from '../entry.ts';
import { native } from '../native-path.ts';
import { locate } from '../root.ts';
import { namesIn } from '../snapshots/plain-walk.ts';
import { type Snapshot, walkSnapshot } from '../snapshots/snapshot.ts';
import type { Blobs } from '../state/blobs.ts';

const MAX_COPIED_PATHS = 30_000;
const MAX_IGNORED_FILE_BYTES = 1024 * 1024;
const MAX_IGNORED_FOLDER_PATHS = 3000;
const NEVER_COPIED = /^(\.(git|hg|svn|jj|tox|nox)|__pycache__)$/;
const TOOL_CACHE = /^\.(cache|tmp|vite.*)$|\.tsbuildinfo$/;
const SHARED_FOLDERS = namesOf('dependencyFolders');

/**
 * Lays a snapshot of `root` out in `target`, which has its parent to itself, with each of `files` at its `after`. Dependencies are linked.
 * `withBuildOutput` copies small ignored folders too, such as generated types, and shares no tool's cache.
 * False if the tree is too large for that.
 */
export function copyTree(
  blobs: Blobs,
  root: string,
  snapshot: Snapshot,
  files: readonly FileChange[],
  target: string,
  { withBuildOutput = false } = {},
): boolean {
  const entries = new Map<string, Entry | undefined>();
  for (const [path, { entry }] of walkSnapshot(blobs, root, snapshot)) {
    if (entries.size > MAX_COPIED_PATHS) return false;
    entries.set(path, entry);
  }
  for (const { path, after } of files) if (isWithin(root, path) && after.kind !== 'uncopied') entries.set(path, after);
  const placeOf = (path: string): fs.PathLike => {
    const place = join(target, relative(root, path));
    fs.mkdirSync(native(dirname(place)), { recursive: true });
    return native(place);
  };
  const isInFolder = (path: string): boolean =>
    ancestors(dirname(path), root).every((dir) => (entries.get(dir)?.kind ?? 'folder') === 'folder');
  const present = [...entries].filter(([path]) => isInFolder(path));
  fs.mkdirSync(target, { recursive: true });
  // A nested worktree finds packages in the checkout above it.
  const above = ancestors(dirname(root))
    .map((dir) => join(dir, 'node_modules'))
    .find(statOf);
  if (above) fs.symlinkSync(above, join(dirname(target), 'node_modules'));
  for (const [path, entry] of present) if (!entry) copyIgnored(root, path, placeOf, withBuildOutput);
  // Sources go last, so that they are newer than any object file among the ignored.
  for (const [path, entry] of present) {
    if (entry?.kind === 'folder') fs.mkdirSync(placeOf(path), { recursive: true });
    if (entry?.kind === 'file') {
      // A snapshot has no copy of a secret file.
      const isOnDisk = isSecretFile(path) && files.every((file) => file.path !== path);
      fs.writeFileSync(placeOf(path), isOnDisk ? fs.readFileSync(native(path)) : blobs.get(entry.hash), {
        mode: entry.mode,
      });
    }
    if (entry?.kind === 'link') fs.symlinkSync(entry.target, placeOf(path));
    if (entry?.kind === 'uncopied') fs.symlinkSync(native(path), placeOf(path));
  }
  return true;
}

/** Tests may need a small ignored file, such as `.env`. It may be a secret, so it goes past the store. */
function copyIgnored(
  root: string,
  path: string,
  placeOf: (path: string) => fs.PathLike,
  withBuildOutput: boolean,
): void {
  const stats = statOf(path);
  const name = basename(path);
  if (name === 'node_modules' && (stats?.isDirectory() || withBuildOutput)) {
    const shared = packagesIn(path).filter((one) => !withBuildOutput || !TOOL_CACHE.test(basename(one)));
    for (const one of shared) fs.symlinkSync(linkToPackage(root, one), placeOf(one));
  } else if (SHARED_FOLDERS.has(name) || statOf(join(path, 'pyvenv.cfg'))) {
    fs.symlinkSync(path, placeOf(path));
  } else if (stats?.isFile() && stats.size <= MAX_IGNORED_FILE_BYTES && name !== '.git') {
    ifAllowed(() => fs.copyFileSync(native(path), placeOf(path)));
  } else if (withBuildOutput && stats?.isDirectory() && !NEVER_COPIED.test(name)) {
    for (const file of filesOfSmallFolder(path)) copyIgnored(root, file, placeOf, false);
  }
}

/** None for a large folder, or for one that says that it is a cache. */
function filesOfSmallFolder(folder: string): string[] {
  if (statOf(join(folder, 'CACHEDIR.TAG'))) return [];
  const paths = new Set([folder]);
  for (const path of paths) {
    if (paths.size > MAX_IGNORED_FOLDER_PATHS) return [];
    const isEntered = statOf(path)?.isDirectory() && !SHARED_FOLDERS.has(basename(path));
    for (const name of isEntered ? namesIn(path) : []) paths.add(join(path, name));
  }
  return [...paths];
}

function packagesIn(folder: string): string[] {
  const inside = (dir: string): string[] => namesIn(dir).map((name) => join(dir, name));
  return inside(folder).flatMap((one) => (basename(one).startsWith('@') ? inside(one) : one));
}

/** A workspace's own packages are links in node_modules, which in the copy must lead to the copy. */
function linkToPackage(root: string, path: string): string {
  const real = locate(path);
  const isOwn = isWithin(root, real) && !relative(root, real).includes('node_modules');
  return isOwn ? relative(dirname(path), real) : path;
}
