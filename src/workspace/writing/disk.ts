// The one module that writes a project's files.

import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { digest } from '../../system/digest.ts';
import { hasCode, ifPresent } from '../../system/errors.ts';
import { type Entry, type FileChange, statOf } from '../entry.ts';
import { native } from '../native-path.ts';
import type { Blobs } from '../state/blobs.ts';

/** Gives each path its `after`. Removals go first, deepest first, so that a file can take a folder's place. */
export function writeFiles(blobs: Blobs, files: readonly FileChange[]): void {
  const outermostFirst = files.toSorted((a, b) => a.path.length - b.path.length);
  for (const { path, after } of outermostFirst.toReversed()) makeRoom(path, after);
  for (const { path, after } of outermostFirst) put(blobs, path, after);
  // Last, because a folder's mode may forbid writing into it.
  for (const { path, after } of outermostFirst) if (after.kind === 'folder') fs.chmodSync(native(path), after.mode);
}

/** Makes `path` a hard link to the file at `anchor`. */
export function linkTo(anchor: string, path: string): void {
  replace(path, (draft) => fs.linkSync(anchor, draft));
  freshen(native(path));
}

/** `mv`, `cp -p` and `tar` keep a file's old date, which a build would take to mean that nothing changed. */
export function freshenOlder(files: readonly FileChange[], time: number): void {
  for (const { path, after } of files) {
    if (after.kind === 'file' && (statOf(path)?.mtimeMs ?? time) < time) freshen(native(path));
  }
}

/** Removes what a write that was cut short left beside `path`. */
export function removeDraft(path: string): void {
  ifPresent(() => fs.unlinkSync(draftOf(path)));
}

function makeRoom(path: string, entry: Entry): void {
  const stats = statOf(path);
  if (!stats) return;
  if (stats.isDirectory()) {
    if (entry.kind !== 'folder') removeFolder(path);
  } else if (entry.kind === 'absent' || entry.kind === 'folder') {
    fs.unlinkSync(native(path));
    removeBytecode(path);
  }
}

function put(blobs: Blobs, path: string, entry: Entry): void {
  if (entry.kind === 'absent') return;
  if (entry.kind === 'uncopied') throw new Error(`no copy of ${path} was kept`);
  fs.mkdirSync(native(entry.kind === 'folder' ? path : dirname(path)), { recursive: true });
  if (entry.kind === 'link') replace(path, (draft) => fs.symlinkSync(entry.target, draft));
  if (entry.kind === 'file') putFile(path, blobs.get(entry.hash), entry.mode);
}

function putFile(path: string, bytes: Buffer, mode: number): void {
  const old = statOf(path);
  const write = (target: fs.PathLike): void => {
    fs.writeFileSync(target, bytes, { mode });
    if (old && process.getuid?.() === 0) fs.chownSync(target, old.uid, old.gid);
    fs.chmodSync(target, mode);
    freshen(target);
  };
  // A rename would part a hard link from its twins.
  if (old?.isFile() && old.nlink > 1) write(native(path));
  else replace(path, write);
  removeBytecode(path);
}

function replace(path: string, create: (draft: fs.PathLike) => void): void {
  try {
    removeDraft(path);
    create(draftOf(path));
    fs.renameSync(draftOf(path), native(path));
  } catch (error) {
    removeDraft(path);
    throw error;
  }
}

function draftOf(path: string): fs.PathLike {
  return native(join(dirname(path), `.keepgreen-${digest(path).slice(0, 8)}`));
}

/** The kernel's clock for files is coarse: left to it, this file could look no newer than a build that just ended. */
function freshen(path: fs.PathLike): void {
  const now = new Date(Date.now() + 1);
  fs.utimesSync(path, now, now);
}

/** Python trusts bytecode whose source has the same size and the same whole second. */
function removeBytecode(path: string): void {
  if (!path.endsWith('.py')) return;
  const cache = join(dirname(path), '__pycache__');
  const compiled = ifPresent(() => fs.readdirSync(cache))?.filter((name) =>
    name.startsWith(basename(path).slice(0, -2)),
  );
  for (const name of compiled ?? []) fs.rmSync(join(cache, name), { force: true });
}

/** A folder that holds files which are not ours to remove stays. */
function removeFolder(path: string): void {
  fs.rmSync(native(join(path, '__pycache__')), { recursive: true, force: true });
  try {
    fs.rmdirSync(native(path));
  } catch (error) {
    if (!hasCode(error, 'ENOTEMPTY', 'EEXIST')) throw error;
  }
}
