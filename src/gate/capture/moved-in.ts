// A file that a command moved in from where no snapshot looks has no other copy: taking it back would destroy it.

import { basename, join } from 'node:path';
import type { SourceFile } from '../../runners/runner.ts';
import type { Call } from '../../sessions/open-calls.ts';
import { isWithin } from '../../system/paths.ts';
import { type FileChange, statOf } from '../../workspace/entry.ts';

/**
 * Marks such files among all that a command changed. `since` is when it began. `others` lists the rest of the
 * project, since a copy of one of its files may keep its date too.
 */
export function markMovedIn(
  files: readonly FileChange[],
  { moves = [] }: Call,
  since: number,
  others: () => SourceFile[],
): FileChange[] {
  const replaced = new Set(files.flatMap(({ before }) => (before.kind === 'file' ? before.hash : [])));
  const hasDeparture = files.some(({ before, after }) => before.kind === 'file' && after.kind === 'absent');
  // The command may have edited a file after `mv`, which leaves no trace of its age.
  const targets = moves
    .filter(({ from }) => !statOf(from) && files.every(({ path }) => path !== from))
    .map(({ from, to }) => (statOf(join(to, basename(from))) ? join(to, basename(from)) : to));
  const isOlder = ({ path, before }: FileChange): boolean => {
    const stats = statOf(path);
    if (!stats || stats.nlink > 1) return false;
    const wasBornEarlier =
      before.kind === 'absent' && !hasDeparture && stats.birthtimeMs > 0 && stats.birthtimeMs < since;
    // Both times, because the clock of a network disk is not ours.
    return Math.min(stats.mtimeMs, wasBornEarlier ? stats.birthtimeMs : stats.mtimeMs) < Math.min(since, stats.ctimeMs);
  };
  let stamps: Set<string> | undefined;
  const isCopy = (hash: string): boolean => {
    stamps ??= new Set(others().map(({ stamp }) => stamp));
    return stamps.has(hash);
  };
  const isMovedIn = (file: FileChange): boolean =>
    file.after.kind === 'file' &&
    !replaced.has(file.after.hash) &&
    (targets.some((target) => isWithin(target, file.path)) || (isOlder(file) && !isCopy(file.after.hash)));
  return files.map((file) => (isMovedIn(file) ? { ...file, isMovedIn: true } : file));
}
