// `sed -i` and most editors replace a file, which parts it from its hard links. A link backup is one more link,
// held while a change is judged, through which a revert finds the old file again.

import { linkSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../system/digest.ts';
import { type FileChange, isSame, readEntry, statOf } from '../entry.ts';
import type { Blobs } from '../state/blobs.ts';
import type { Store } from '../state/store.ts';
import { linkTo } from './disk.ts';

export function backUpLinks(linkBackups: Store, paths: readonly string[]): void {
  for (const path of paths) {
    const stats = statOf(path);
    if (!stats?.isFile() || stats.nlink < 2) continue;
    try {
      linkSync(path, linkBackups.reserve(digest(path)));
    } catch {
      // Already backed up, or on another file system. A revert then restores the content alone.
    }
  }
}

/** Joins restored files to their other names again. */
export function rejoinLinks(linkBackups: Store, blobs: Blobs, restored: readonly FileChange[]): void {
  for (const { path, after } of restored) {
    const backup = join(linkBackups.dir, digest(path));
    const stats = statOf(backup);
    if (stats && stats.ino !== statOf(path)?.ino && isSame(readEntry(blobs, backup), after)) linkTo(backup, path);
  }
}
