import { alignLines, type Region } from './alignment.ts';
import { isBinary } from './encoding.ts';
import { byteLines, splitLines, withoutLineEnd } from './lines.ts';

const CONTEXT_LINES = 3;

/** The numbers, from 1, of the lines that left `before` and of those that are new in `after`. Line ends aside. */
export function changedLines(before: string, after: string): { removed: number[]; added: number[] } {
  const regions = alignLines(splitLines(before).map(withoutLineEnd), splitLines(after).map(withoutLineEnd));
  const numbers = (start: number, end: number): number[] =>
    Array.from({ length: end - start }, (_, n) => start + n + 1);
  return {
    removed: regions.flatMap(({ oldStart, oldEnd }) => numbers(oldStart, oldEnd)),
    added: regions.flatMap(({ newStart, newEnd }) => numbers(newStart, newEnd)),
  };
}

/** A diff to read, ending in a newline. Empty if nothing changed. */
export function unifiedDiff(name: string, before: Buffer | undefined, after: Buffer | undefined): string {
  if (before && after ? before.equals(after) : before === after) return '';
  if (isBinary(before) || isBinary(after)) {
    return `Binary file ${name} ${before ? (after ? 'changed' : 'deleted') : 'created'}\n`;
  }
  const [old, next] = [byteLines(before), byteLines(after)];
  const header = `--- ${before ? `a/${name}` : '/dev/null'}\n+++ ${after ? `b/${name}` : '/dev/null'}\n`;
  const hunks = groupNeighbours(alignLines(old, next)).map((group) => formatHunk(group, old, next));
  return header + Buffer.from(hunks.join(''), 'latin1').toString();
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

type Group = { span: Region; regions: Region[] };

function groupNeighbours(regions: readonly Region[]): Group[] {
  const groups: Group[] = [];
  for (const region of regions) {
    const group = groups.at(-1);
    if (group && region.oldStart - group.span.oldEnd <= 2 * CONTEXT_LINES) {
      group.span = { ...group.span, oldEnd: region.oldEnd, newEnd: region.newEnd };
      group.regions.push(region);
    } else {
      groups.push({ span: region, regions: [region] });
    }
  }
  return groups;
}

function formatHunk({ span, regions }: Group, old: readonly string[], next: readonly string[]): string {
  const lead = Math.min(CONTEXT_LINES, span.oldStart);
  const trail = Math.min(CONTEXT_LINES, old.length - span.oldEnd);
  const range = (start: number, end: number): string => {
    const count = lead + end - start + trail;
    return `${start - lead + Math.min(count, 1)},${count}`;
  };
  const body = regions.map(
    (region, index) =>
      mark(' ', old.slice(regions[index - 1]?.oldEnd ?? span.oldStart - lead, region.oldStart)) +
      mark('-', old.slice(region.oldStart, region.oldEnd)) +
      mark('+', next.slice(region.newStart, region.newEnd)),
  );
  const header = `@@ -${range(span.oldStart, span.oldEnd)} +${range(span.newStart, span.newEnd)} @@\n`;
  return header + body.join('') + mark(' ', old.slice(span.oldEnd, span.oldEnd + trail));
}

function mark(sign: string, lines: readonly string[]): string {
  return lines.map((line) => sign + (line.endsWith('\n') ? line : `${line}\n\\ No newline at end of file\n`)).join('');
}
