// `sed -i` and most editors replace a file, which parts it from its hard links. An anchor is one more link,
// held while a change is judged, through which a revert finds the old file again.

import { linkSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../system/digest.ts';
import { type FileChange, isSame, readEntry, statOf } from '../entry.ts';
import type { Blobs } from '../state/blobs.ts';
import type { Store } from '../state/store.ts';
import { linkTo } from './disk.ts';

export function anchorLinks(anchors: Store, paths: readonly string[]): void {
  for (const path of paths) {
    const stats = statOf(path);
    if (!stats?.isFile() || stats.nlink < 2) continue;
    try {
      linkSync(path, anchors.reserve(digest(path)));
    } catch {
      // Already anchored, or on another file system. A revert then restores the content alone.
    }
  }
}

/** Joins restored files to their twins again. */
export function rejoinLinks(anchors: Store, blobs: Blobs, restored: readonly FileChange[]): void {
  for (const { path, after } of restored) {
    const anchor = join(anchors.dir, digest(path));
    const stats = statOf(anchor);
    if (stats && stats.ino !== statOf(path)?.ino && isSame(readEntry(blobs, anchor), after)) linkTo(anchor, path);
  }
}
