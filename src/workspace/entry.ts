import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';
import { hasCode, ifPresent } from '../system/errors.ts';
import { ancestors } from '../system/paths.ts';
import { native } from './native-path.ts';
import { spellingOnDisk } from './spelling.ts';
import type { Blobs } from './state/blobs.ts';

export const MAX_FILE_BYTES = 64 * 1024 * 1024;

/** Given if it is not the user's own. */
const owner = z.object({ uid: z.number(), gid: z.number() }).optional();
/** Its extended attributes and ACL, if it had any when a change was about to replace it. */
const attributes = z.string().optional();

/** All that a revert restores about one path. */
export const entrySchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('absent') }),
  z.object({
    kind: z.literal('file'),
    hash: z.string(),
    mode: z.number(),
    /** Given for a file that has other names too. */
    inode: z.number().optional(),
    owner,
    attributes,
  }),
  z.object({ kind: z.literal('link'), target: z.string(), owner }),
  z.object({ kind: z.literal('folder'), mode: z.number(), owner, attributes }),
  // Too large or not readable: a change of it is seen, but cannot be taken back.
  z.object({ kind: z.literal('uncopied'), stamp: z.string() }),
]);
export type Entry = z.infer<typeof entrySchema>;

export const fileChangeSchema = z.object({
  path: z.string(),
  before: entrySchema,
  after: entrySchema,
  /** A command moved it here from outside the project, or from an ignored name, so it may have no other copy. */
  isMovedIn: z.boolean().optional(),
});
export type FileChange = z.infer<typeof fileChangeSchema>;

export const ABSENT: Entry = { kind: 'absent' };

export function statOf(path: string): fs.Stats | undefined {
  return ifPresent(() => fs.lstatSync(native(path), { throwIfNoEntry: false }));
}

/**
 * The paths of a change are real ones. Once a folder above one has become a link, or the disk has it in another case,
 * it names some other file.
 */
export function ownStatOf(path: string): fs.Stats | undefined {
  const stats = statOf(path);
  return stats && !isBehindLink(path) && spellingOnDisk(path) === path ? stats : undefined;
}

export function isBehindLink(path: string): boolean {
  return ancestors(dirname(path)).some((dir) => statOf(dir)?.isSymbolicLink());
}

/** What is at `path` now. A file's content is put in `blobs`. */
export function readEntry(
  blobs: Pick<Blobs, 'put'>,
  path: string,
  stats: fs.Stats | undefined = ownStatOf(path),
): Entry {
  if (!stats) return ABSENT;
  const mode = stats.mode & 0o7777;
  const { uid, gid, nlink, ino } = stats;
  const isOwn = uid === (process.getuid?.() ?? uid) && gid === (process.getgid?.() ?? gid);
  const owned = !isOwn && { owner: { uid, gid } };
  if (stats.isDirectory()) return { kind: 'folder', mode, ...owned };
  if (stats.isSymbolicLink()) return { kind: 'link', target: fs.readlinkSync(native(path)), ...owned };
  const uncopied: Entry = { kind: 'uncopied', stamp: `${stats.ino}:${stats.size}:${stats.mtimeMs}` };
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return uncopied;
  try {
    const bytes = ifPresent(() => fs.readFileSync(native(path)));
    return bytes
      ? {
          kind: 'file',
          hash: blobs.put(bytes, path),
          mode,
          ...(nlink > 1 && { inode: ino }),
          ...owned,
        }
      : ABSENT;
  } catch (error) {
    if (hasCode(error, 'EACCES')) return uncopied;
    throw error;
  }
}

export function isSame(a: Entry, b: Entry): boolean {
  return identity(a) === identity(b);
}

export function identity(entry: Entry): string {
  switch (entry.kind) {
    case 'absent':
      return 'absent';
    case 'file':
      return `file ${entry.mode} ${entry.hash}`;
    case 'link':
      return `link ${entry.target}`;
    case 'folder':
      return `folder ${entry.mode}`;
    case 'uncopied':
      return `uncopied ${entry.stamp}`;
  }
}

export function contentOf(blobs: Blobs, entry: Entry): Buffer | undefined {
  if (entry.kind === 'file') return blobs.get(entry.hash);
  return entry.kind === 'link' ? Buffer.from(entry.target) : undefined;
}

/** The blobs of both sides. */
export function hashesOf(files: readonly FileChange[]): string[] {
  return files.flatMap(({ before, after }) => [before, after]).flatMap((one) => (one.kind === 'file' ? one.hash : []));
}

export function reverse(files: readonly FileChange[]): FileChange[] {
  return files.map(({ path, before, after }) => ({ path, before: after, after: before }));
}

/** Two changes as one. */
export function followedBy(first: readonly FileChange[], second: readonly FileChange[]): FileChange[] {
  const files = new Map(first.map((file) => [file.path, file]));
  for (const file of second) files.set(file.path, { ...(files.get(file.path) ?? file), after: file.after });
  return [...files.values()].filter(isRealChange);
}

export function isRealChange({ before, after }: FileChange): boolean {
  return !isSame(before, after);
}

/** False for a change that only makes or removes a folder. */
export function isFileChange({ before, after }: FileChange): boolean {
  return [before, after].some(({ kind }) => kind !== 'folder' && kind !== 'absent');
}

/** The files that are no longer as the change left them. */
export function changedSince(blobs: Blobs, files: readonly FileChange[]): FileChange[] {
  return files.filter((file) => isFileChange(file) && !isSame(readEntry(blobs, file.path), file.after));
}
