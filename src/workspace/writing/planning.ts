import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { planWrites } from '../../edits/plan.ts';
import type { Request } from '../../edits/request.ts';
import { readAttributes } from '../../system/attributes.ts';
import { ancestors } from '../../system/paths.ts';
import { Rejection } from '../../system/rejection.ts';
import { withAttributes } from '../attributes.ts';
import { ABSENT, type Entry, type FileChange, isRealChange, MAX_FILE_BYTES, readEntry, statOf } from '../entry.ts';
import { locate } from '../root.ts';
import type { Blobs } from '../state/blobs.ts';

const OWNER_MAY_WRITE = 0o200;

/** The real paths that these requests may write. */
export function targetsOf(requests: readonly Request[], cwd: string): string[] {
  return requests.map(({ path, kind }) => locate(resolve(cwd, path), { followLink: kind !== 'delete' }));
}

/** `paths`, after the folders that would have to be made for them. */
export function withMissingFolders(paths: readonly string[]): string[] {
  const folders = new Set(paths.flatMap((path) => ancestors(dirname(path))));
  return [...[...folders].filter((dir) => !statOf(dir)), ...paths];
}

/** What the requests would do to the disk as it is now, with the folders that they need. Writes nothing. */
export function planChange(blobs: Blobs, requests: readonly Request[], cwd: string): FileChange[] {
  const writes = planWrites(requests, {
    locate: (path, options) => locate(resolve(cwd, path), options),
    read: readTarget,
  });
  const umask = process.umask();
  const files = writes.map(({ path, content }): FileChange => {
    const before = readEntry(blobs, path);
    const copied = requests.find((request) => request.kind === 'copy' && locate(resolve(cwd, request.path)) === path);
    const source = copied?.kind === 'copy' ? locate(resolve(cwd, copied.from)) : undefined;
    const model = source ? readEntry(blobs, source) : before;
    const after: Entry = content
      ? {
          ...(before.kind === 'file' && before),
          kind: 'file',
          hash: blobs.put(content, path),
          mode: model.kind === 'file' ? model.mode : 0o666 & ~umask,
        }
      : ABSENT;
    // A file that stays keeps its attributes by itself.
    const attributesOf = (from?: string): string | undefined => from && readAttributes([from]).get(from);
    return {
      path,
      before: withAttributes(before, attributesOf(content ? undefined : path)),
      after: withAttributes(after, attributesOf(source)),
    };
  });
  const changes = files.filter(isRealChange);
  const locked = changes.find(({ before }) => before.kind === 'file' && !(before.mode & OWNER_MAY_WRITE));
  if (locked) throw new Rejection(`${locked.path} is read-only.`);

  const parents = new Set(
    changes.filter(({ after }) => after.kind === 'file').flatMap(({ path }) => ancestors(dirname(path))),
  );
  const blocker = [...parents].find(
    (dir) =>
      writes.some(({ path, content }) => path === dir && content) ||
      (statOf(dir)?.isFile() && !changes.some(({ path }) => path === dir)),
  );
  if (blocker) throw new Rejection(`${blocker} is a file, not a folder.`);
  const folder: Entry = { kind: 'folder', mode: 0o777 & ~umask };
  const made = [...parents].filter((dir) => !statOf(dir)).map((path) => ({ path, before: ABSENT, after: folder }));
  return [...made, ...changes.map((file) => (parents.has(file.path) ? { ...file, after: folder } : file))];
}

function readTarget(path: string): Buffer | undefined {
  const stats = statOf(path);
  if (!stats) return undefined;
  if (stats.isSymbolicLink()) return Buffer.alloc(0);
  if (stats.isDirectory()) throw new Rejection(`${path} is a folder, not a file.`);
  if (!stats.isFile()) throw new Rejection(`${path} is not a regular file.`);
  if (stats.size > MAX_FILE_BYTES)
    throw new Rejection(`${path} is larger than the limit of ${MAX_FILE_BYTES / 1024 ** 2} MB.`);
  return readFileSync(path);
}
