// A line diff in bounded time: minimal for ordinary changes, coarser for huge ones, and always correct.

import { diffArrays } from 'diff';
import { sharedEnds } from './lines.ts';
import { countBelow } from './sorted.ts';

/** Old lines from `oldStart` up to `oldEnd` became the new lines from `newStart` up to `newEnd`. All count from 0. */
export interface Region {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

interface Line {
  text: string;
  index: number;
}

/** The places of one unchanged line in the old and in the new text. */
type Pair = [number, number];

const MAX_LINES_ALIGNED = 1_200_000;
const MAX_EDIT_LENGTH = 1000;
const MAX_COMPARISONS = 20_000_000;

/** The regions that differ, in order. */
export function alignLines(before: readonly string[], after: readonly string[]): Region[] {
  const { head, tail } = sharedEnds(before, after);
  const [old, next] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  const pairs = old.length + next.length > MAX_LINES_ALIGNED ? [] : pairLines(old, next);
  const regions: Region[] = [];
  let [oldAt, newAt] = [0, 0];
  for (const [oldIndex, newIndex] of [...pairs, [old.length, next.length] satisfies Pair]) {
    if (oldIndex > oldAt || newIndex > newAt) {
      // Coarse pairing leaves equal lines at the edges of a gap.
      const same = sharedEnds(old.slice(oldAt, oldIndex), next.slice(newAt, newIndex));
      const [start, end] = [head + same.head, head - same.tail];
      regions.push({
        oldStart: oldAt + start,
        oldEnd: oldIndex + end,
        newStart: newAt + start,
        newEnd: newIndex + end,
      });
    }
    [oldAt, newAt] = [oldIndex + 1, newIndex + 1];
  }
  return regions.filter((region) => region.oldEnd > region.oldStart || region.newEnd > region.newStart);
}

function pairLines(before: readonly string[], after: readonly string[]): Pair[] {
  // Lines that only one side has cannot pair up. Without them, even a full rewrite is a small problem.
  const [old, next] = [linesAlsoIn(before, after), linesAlsoIn(after, before)];
  return pairMinimally(old, next) ?? pairUniqueLines(old, next);
}

function linesAlsoIn(lines: readonly string[], others: readonly string[]): Line[] {
  const known = new Set(others);
  return lines.map((text, index) => ({ text, index })).filter(({ text }) => known.has(text));
}

function pairMinimally(old: readonly Line[], next: readonly Line[]): Pair[] | undefined {
  const textsOf = (lines: readonly Line[]): string[] => lines.map(({ text }) => text);
  const maxEditLength = Math.min(MAX_EDIT_LENGTH, Math.ceil(MAX_COMPARISONS / (old.length + 1)));
  const parts = diffArrays(textsOf(old), textsOf(next), { maxEditLength });
  if (!parts) return undefined;
  const pairs: Pair[] = [];
  let [oldAt, newAt] = [0, 0];
  for (const { added, removed, count } of parts) {
    for (let step = 0; step < count && !added && !removed; step++) {
      const [a, b] = [old[oldAt + step], next[newAt + step]];
      if (a && b) pairs.push([a.index, b.index]);
    }
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
  return pairs;
}

/** Patience diff: the longest chain of lines that occur once on each side, and in the same order. */
function pairUniqueLines(old: readonly Line[], next: readonly Line[]): Pair[] {
  type Link = { pair: Pair; previous: Link | undefined };
  const newPlaces = uniquePlaces(next);
  const chains: Link[] = [];
  const chainEnds: number[] = [];
  for (const [text, oldIndex] of uniquePlaces(old)) {
    const newIndex = newPlaces.get(text);
    if (oldIndex === undefined || newIndex === undefined) continue;
    const length = countBelow(chainEnds, newIndex);
    chains[length] = { pair: [oldIndex, newIndex], previous: chains[length - 1] };
    chainEnds[length] = newIndex;
  }
  const pairs: Pair[] = [];
  for (let link = chains.at(-1); link; link = link.previous) pairs.push(link.pair);
  return pairs.reverse();
}

/** A line that occurs more than once has no place. */
function uniquePlaces(lines: readonly Line[]): Map<string, number | undefined> {
  const places = new Map<string, number | undefined>();
  for (const { text, index } of lines) places.set(text, places.has(text) ? undefined : index);
  return places;
}
