// A file's access time shows that it was read, whatever the language or the process that read it.

import { existsSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { statIfPresent } from '../../system/files.ts';

/**
 * Call it before a run. The function that it returns gives those of `paths` that have been read since. On a file system
 * that keeps no access times, or for another user's file, it gives none.
 */
export function watchReads(paths: readonly string[]): () => string[] {
  const watched = paths.filter(clearAccessTime);
  return () => watched.filter((path) => (statIfPresent(path)?.atimeMs ?? 0) > 0);
}

/** False where the file system keeps no access times. */
export function showsReads(path: string): boolean {
  const reads = watchReads([path]);
  if (existsSync(path)) readFileSync(path);
  return reads().length > 0;
}

/** Most systems note a read only while the access time is older than the last write. */
function clearAccessTime(path: string): boolean {
  try {
    utimesSync(path, 0, statSync(path).mtimeMs / 1000);
    return true;
  } catch {
    return false;
  }
}
