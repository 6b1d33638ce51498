import { alignLines, type Region } from './alignment.ts';
import { isBinary } from './encoding.ts';
import { byteLines, splitLines, withoutLineEnd } from './lines.ts';

/** The numbers, from 1, of the lines that left `before` and of those that are new in `after`. Line ends aside. */
export function changedLines(before: string, after: string): { removed: number[]; added: number[] } {
  const stretches = changedStretches(before, after);
  return {
    removed: stretches.flatMap(({ removed, removedFrom }) => removed.map((_, index) => removedFrom + index)),
    added: stretches.flatMap(({ added, addedFrom }) => added.map((_, index) => addedFrom + index)),
  };
}

export interface Stretch {
  removed: string[];
  added: string[];
  /** The number of the first line of each, from 1. */
  removedFrom: number;
  addedFrom: number;
}

/** Each run of lines that differs, with what it was and what it is. Line ends aside. */
export function changedStretches(before: string, after: string): Stretch[] {
  const [old, next] = [bareLines(before), bareLines(after)];
  return alignLines(old, next).map(({ oldStart, oldEnd, newStart, newEnd }) => ({
    removed: old.slice(oldStart, oldEnd),
    added: next.slice(newStart, newEnd),
    removedFrom: oldStart + 1,
    addedFrom: newStart + 1,
  }));
}

function bareLines(text: string): string[] {
  return splitLines(text).map(withoutLineEnd);
}

/** Replays the change from `base` to `changed` on `current`. Undefined if the two changes collide. */
export function rebase(base: Buffer, changed: Buffer, current: Buffer): Buffer | undefined {
  if (current.equals(base) || current.equals(changed)) return changed;
  if (changed.equals(base)) return current;
  if ([base, changed, current].some(isBinary)) return undefined;
  const lines = byteLines(base);
  const splices = [changed, current]
    .map(byteLines)
    .flatMap((side) =>
      alignLines(lines, side).map((at) => ({ ...at, text: side.slice(at.newStart, at.newEnd).join('') })),
    )
    .sort((a, b) => a.oldStart - b.oldStart);
  let merged = '';
  for (const [index, splice] of splices.entries()) {
    const last = splices[index - 1];
    if (last?.oldStart === splice.oldStart && last.oldEnd === splice.oldEnd && last.text === splice.text) continue;
    if (last && collide(last, splice)) return undefined;
    merged += lines.slice(last?.oldEnd ?? 0, splice.oldStart).join('') + splice.text;
  }
  return Buffer.from(merged + lines.slice(splices.at(-1)?.oldEnd ?? 0).join(''), 'latin1');
}

/** Changes to neighbouring lines merge, but an insertion at the edge of another change has no certain place. */
function collide(first: Region, second: Region): boolean {
  const inserts = first.oldStart === first.oldEnd || second.oldStart === second.oldEnd;
  return inserts ? second.oldStart <= first.oldEnd : second.oldStart < first.oldEnd;
}
/** The lines with these numbers, counted from 1. */
export function linesAt(source: string | undefined, numbers: readonly number[]): string {
  const lines = source?.split('\n') ?? [];
  return numbers.map((number) => lines[number - 1]).join('\n');
}
