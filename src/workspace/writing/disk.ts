// The one module that writes a project's files.

import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { RUNNERS } from '../../runners/list.ts';
import { type Attributes, missingAttributes, readAttributes, writeAttributes } from '../../system/attributes.ts';
import { digest } from '../../system/digest.ts';
import { hasCode, ifAllowed } from '../../system/errors.ts';
import { flush } from '../../system/flush.ts';
import { ABSENT, type Entry, type FileChange, isBehindLink, isSame, ownStatOf, readEntry, statOf } from '../entry.ts';
import { native } from '../native-path.ts';
import { spellingOnDisk } from '../spelling.ts';
import type { Blobs } from '../state/blobs.ts';

/** To `chown`, this leaves the user or the group as it is. */
const UNCHANGED_ID = -1;
const OWNER_ONLY = 0o600;

type FileEntry = Extract<Entry, { kind: 'file' }>;

/** Someone saved a file after we had read it. It was not written. */
export class ChangedMeanwhile extends Error {
  constructor(readonly path: string) {
    super(`someone else changed ${path} meanwhile`);
  }
}

/**
 * Takes each path from its `before` to its `after`. Removals go first, deepest first, so that a file can take a folder's
 * place. Throws `ChangedMeanwhile` at the first path that is not at its `before`, right before it would be written.
 */
export function writeFiles(blobs: Blobs, files: readonly FileChange[]): void {
  const outermostFirst = files.toSorted((a, b) => a.path.length - b.path.length);
  for (const file of outermostFirst.toReversed()) makeRoom(blobs, file);
  const attributes = attributesToWrite(files);
  for (const file of outermostFirst) put(blobs, file);
  writeAttributes(attributes);
  // Last, because a folder's mode may forbid writing into it.
  for (const { path, after } of outermostFirst) if (after.kind === 'folder') fs.chmodSync(native(path), after.mode);
}

/** Waits until what `writeFiles` wrote would outlast a power cut. */
export function flushFiles(files: readonly FileChange[]): void {
  const written = files.filter(({ after }) => after.kind === 'file').map(({ path }) => path);
  for (const path of new Set([...written, ...files.map((file) => dirname(file.path))])) flush(native(path));
}

/** Makes `path` a hard link to the file at `backup`. */
export function linkTo(backup: string, path: string): void {
  replace(path, (draft) => fs.linkSync(backup, draft));
  touch(native(path));
}

/** `mv`, `cp -p` and `tar` keep a file's old date, which a build would take to mean that nothing changed. */
export function touchOlder(files: readonly FileChange[], time: number): void {
  for (const { path, after } of files) {
    if (after.kind === 'file' && (statOf(path)?.mtimeMs ?? time) < time) ifAllowed(() => touch(native(path)));
  }
}

/** Whether a write of `path` was cut short, which may have left it with only the start of its bytes. */
export function hasDraft(path: string): boolean {
  return statOf(draftOf(path)) !== undefined;
}

export function removeDraft(path: string): void {
  if (hasDraft(path)) fs.unlinkSync(native(draftOf(path)));
}

/** A tool may trust what it compiled from a source of the same size and the same whole second. */
export function removeBytecode(path: string): void {
  const compiled = RUNNERS.flatMap((runner) => runner.compiledFrom?.(path) ?? []);
  // Another user's is left: it is older than any edit by far more than a second.
  for (const file of compiled) ifAllowed(() => fs.unlinkSync(native(file)));
}

function makeRoom(blobs: Blobs, file: FileChange): void {
  const { path, after } = file;
  const stats = ownStatOf(path);
  if (stats?.isDirectory()) {
    if (after.kind !== 'folder') removeFolder(path);
  } else if (stats && (after.kind === 'absent' || after.kind === 'folder')) {
    requireUnchanged(blobs, file);
    fs.unlinkSync(native(path));
    removeBytecode(path);
  }
}

function put(blobs: Blobs, file: FileChange): void {
  const { path, after } = file;
  if (after.kind === 'absent') return;
  if (after.kind === 'uncopied') throw new Error(`no copy of ${path} was kept`);
  if (isBehindLink(path)) throw new Error(`a folder above ${path} has become a link`);
  const isMade = fs.mkdirSync(native(after.kind === 'folder' ? path : dirname(path)), { recursive: true });
  if (after.kind === 'folder') respell(path);
  const check = (): void => requireUnchanged(blobs, file);
  if (after.kind === 'link') replace(path, (draft) => fs.symlinkSync(after.target, draft), check);
  if (after.kind === 'file') putFile(path, blobs.get(after.hash), after, check);
  else if (isMade || after.kind === 'link') giveTo(native(path), after.owner);
}

function requireUnchanged(blobs: Blobs, { path, before }: FileChange): void {
  // A folder has been removed by now, to make room.
  if (!isSame(readEntry(blobs, path), before.kind === 'folder' ? ABSENT : before)) throw new ChangedMeanwhile(path);
  // Writing would replace the file that has this name in another case.
  if (basename(spellingOnDisk(path)) !== basename(path)) throw new ChangedMeanwhile(path);
}

/** A folder that could not be removed may stand here under another case. */
function respell(folder: string): void {
  const onDisk = spellingOnDisk(folder);
  if (onDisk !== folder) fs.renameSync(native(onDisk), native(folder));
}

/**
 * A file that exists is written in place, which alone keeps its attributes, its ACL, its owner and its hard links. The
 * draft comes first all the same: it shows that there is room, and tells the journal of a write that was cut short.
 */
function putFile(path: string, bytes: Buffer, { mode, inode, owner }: FileEntry, check: () => void): void {
  const old = statOf(path);
  const finish = (target: fs.PathLike): void => {
    giveTo(target, owner ?? old);
    if ((fs.statSync(target).mode & 0o7777) !== mode) fs.chmodSync(target, mode);
    ifAllowed(() => touch(target));
  };
  const isLinked = old?.isFile() && old.nlink > 1;
  // A hard link that the change itself made is split on purpose.
  const isInPlace = old?.isFile() && (!isLinked || old.ino === inode);
  const install = (draft: fs.PathLike): void => {
    check();
    try {
      if (old && isInPlace) {
        if (!(old.mode & 0o200)) ifAllowed(() => fs.chmodSync(native(path), old.mode | 0o200));
        fs.writeFileSync(native(path), bytes);
        finish(native(path));
        return;
      }
    } catch (error) {
      // A program that is running, or another user's file, can still be replaced, unless that would split it.
      if (isLinked) throw error;
    }
    finish(draft);
    fs.renameSync(draft, native(path));
  };
  withDraft(path, (draft) => {
    fs.writeFileSync(draft, bytes, { mode: old ? OWNER_ONLY : mode });
    install(draft);
  });
  removeBytecode(path);
}

/** As far as we may: only root can give a file away. */
function giveTo(path: fs.PathLike, owner: { uid: number; gid: number } | undefined): void {
  const now = owner && fs.lstatSync(path);
  if (now && (now.uid !== owner.uid || now.gid !== owner.gid))
    ifAllowed(() => fs.lchownSync(path, process.getuid?.() === 0 ? owner.uid : UNCHANGED_ID, owner.gid));
}

/** A path that still exists keeps the values that it has, since a person may have set them after the change. */
function attributesToWrite(files: readonly FileChange[]): Attributes {
  const wanted = files.flatMap(({ path, after }): [string, string][] =>
    'attributes' in after && after.attributes ? [[path, after.attributes]] : [],
  );
  const present = readAttributes(wanted.map(([path]) => path));
  return new Map(wanted.map(([path, text]) => [path, missingAttributes(text, present.get(path))]));
}

function replace(path: string, create: (draft: fs.PathLike) => void, check?: () => void): void {
  withDraft(path, (draft) => {
    create(draft);
    check?.();
    fs.renameSync(draft, native(path));
  });
}

function withDraft(path: string, use: (draft: fs.PathLike) => void): void {
  removeDraft(path);
  try {
    use(native(draftOf(path)));
  } finally {
    removeDraft(path);
  }
}

function draftOf(path: string): string {
  return join(dirname(path), `.keepgreen-${digest(path).slice(0, 8)}`);
}

/** The kernel's clock for files is coarse: left to it, this file could look no newer than a build that just ended. */
function touch(path: fs.PathLike): void {
  const now = new Date(Date.now() + 1);
  fs.utimesSync(path, now, now);
}

/** A folder that holds files which are not ours to remove stays. */
function removeFolder(path: string): void {
  ifAllowed(() => fs.rmSync(native(join(path, '__pycache__')), { recursive: true, force: true }));
  try {
    fs.rmdirSync(native(path));
  } catch (error) {
    if (!hasCode(error, 'ENOTEMPTY', 'EEXIST')) throw error;
  }
}
