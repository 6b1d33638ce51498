import { rebase } from '../../edits/hunks.ts';
import { type Entry, type FileChange, isFileChange, isRealChange, isSame, readEntry, reverse } from '../entry.ts';
import type { Blobs } from '../state/blobs.ts';

export interface Replay {
  /** From what is on disk now to the result. */
  files: FileChange[];
  /** Paths where a step no longer fits, because someone changed the same lines. */
  conflicts: string[];
}

/** Works out what making these steps again would do to the files as they are now. Writes nothing. */
export function replay(blobs: Blobs, steps: readonly (readonly FileChange[])[]): Replay {
  const files = new Map<string, FileChange>();
  const conflicts = new Set<string>();
  for (const file of steps.flat()) {
    if (conflicts.has(file.path)) continue;
    const known = files.get(file.path);
    const before = known?.before ?? readEntry(blobs, file.path);
    const after = merge(blobs, file, known?.after ?? before);
    if (after) files.set(file.path, { path: file.path, before, after });
    else conflicts.add(file.path);
  }
  return { files: [...files.values()].filter(isRealChange), conflicts: [...conflicts] };
}

/** Works out how to take these steps back, keeping what others did to the same files since. */
export function takeBack(blobs: Blobs, steps: readonly (readonly FileChange[])[]): Replay {
  return replay(blobs, steps.toReversed().map(reverse));
}

export interface NetChange {
  files: FileChange[];
  /** Someone rewrote the same lines, so the old bytes lack their work too, and may be tried only in a copy. */
  doubt?: 'changed-meanwhile';
}

/** These steps, which are on disk, as one change: from the files without them to the files as they are now. */
export function netChange(blobs: Blobs, steps: readonly (readonly FileChange[])[]): NetChange {
  const { files, conflicts } = takeBack(blobs, steps);
  const rewritten = conflicts
    .flatMap((path) => steps.flat().find((file) => file.path === path) ?? [])
    .map((first) => ({ ...first, after: readEntry(blobs, first.path) }));
  return {
    files: [...reverse(files).filter(({ path }) => !conflicts.includes(path)), ...rewritten.filter(isRealChange)],
    doubt: conflicts.length > 0 ? 'changed-meanwhile' : undefined,
  };
}

function merge(blobs: Blobs, file: FileChange, current: Entry): Entry | undefined {
  const { before, after } = file;
  if (isSame(current, after)) return current;
  if (after.kind === 'uncopied' || current.kind === 'uncopied') return undefined;
  if (isSame(current, before)) return after;
  if (!isFileChange(file)) return current;
  if (before.kind !== 'file' || after.kind !== 'file' || current.kind !== 'file') return undefined;
  const merged = rebase(blobs.get(before.hash), blobs.get(after.hash), blobs.get(current.hash));
  return (
    merged && {
      ...current,
      hash: blobs.put(merged, file.path),
      mode: before.mode === after.mode ? current.mode : after.mode,
    }
  );
}
