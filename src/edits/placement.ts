// Where a hunk goes. One that fits several places is applied only where its header and `git apply` agree.

import { Rejection } from '../system/rejection.ts';
import { withoutBom } from './encoding.ts';
import { withoutLineEnd } from './lines.ts';
import { Mismatch } from './nearest.ts';
import type { Hunk } from './request.ts';

const MAX_PLACES_NAMED = 5;

/** The lines of a file from `start` up to `end`, from 0. */
export interface Place {
  start: number;
  end: number;
}

/** Gives the place of each hunk of one file, asked in order. There is no fuzz. */
export function hunkPlacer(lines: readonly string[]): (hunk: Hunk, name: string) => Place {
  const findAll = runFinder(lines);
  let [done, drift, growth] = [0, 0, 0];
  return (hunk, name) => {
    const wanted = hunk.lines.filter(({ sign }) => sign !== '+').map((line) => withoutBom(withoutLineEnd(line.text)));
    const fitsAt = (at: number): boolean =>
      at >= 0 && at + wanted.length <= lines.length && wanted.every((line, index) => lines[at + index] === line);
    const [stated, last] = [hunk.start + drift, lines.length - wanted.length];
    // Git searches outwards from the header's second number, in a file that earlier hunks have changed.
    const centre = hunk.newStart - growth;
    const isRivalledByEnd = stated !== last && claimsEnd(hunk) && fitsAt(last);
    const isStatedPlace = fitsAt(stated) && !isRivalledByEnd;
    // With no old line to go by, any other place would be a guess.
    const isCertain = isStatedPlace && (centre === stated || wanted.length === 0);
    const places = isCertain ? [stated] : findAll(wanted);
    const reach = Math.abs(centre - stated) + Math.abs(growth);
    const isNearest = isStatedPlace && places.every((at) => at === stated || Math.abs(at - centre) > reach);
    const [start, ...others] = isNearest ? [stated] : places;

    if (start === undefined) throw new Mismatch(`${name} does not match.`, lines, wanted.join('\n'));
    if (others.length > 0) {
      const named = places.slice(0, MAX_PLACES_NAMED).map((at) => at + 1);
      throw new Rejection(
        `${name} fits ${places.length} places, at lines ${named.join(', ')}${places.length > named.length ? ', ...' : ''}. Give it more context, before and after.`,
      );
    }
    if (start < done) throw new Rejection(`${name} does not come after the hunk before it. Sort or merge them.`);
    done = start + wanted.length;
    drift = start - hunk.start;
    growth += hunk.lines.filter(({ sign }) => sign !== '-').length - wanted.length;
    return { start, end: done };
  };
}

/** A diff says "at the end of the file" by context before a change and none after it, or by a missing line end. */
function claimsEnd({ lines }: Hunk): boolean {
  const lacksTrailingContext = lines.some(({ sign }) => sign === ' ') && lines.at(-1)?.sign !== ' ';
  return lacksTrailingContext || lines.some(({ text }) => !text.endsWith('\n'));
}

/** Finds each start of a run of lines, by Knuth-Morris-Pratt, in the stretch that holds the rarest of them. */
function runFinder(lines: readonly string[]): (run: readonly string[]) => number[] {
  let spans: Map<string, Place> | undefined;
  return (run) => {
    spans ??= spansOf(lines);
    const width = ({ start, end }: Place): number => end - start;
    const candidates = run.map((line) => spans?.get(line) ?? { start: 0, end: 0 });
    if (candidates.length === 0) return [];
    const rarest = candidates.reduce((a, b) => (width(b) < width(a) ? b : a));
    const borders = [0];
    const extend = (matched: number, line: string | undefined): number => {
      let length = matched;
      while (length > 0 && run[length] !== line) length = borders[length - 1] ?? 0;
      return run[length] === line ? length + 1 : 0;
    };
    for (const line of run.slice(1)) borders.push(extend(borders.at(-1) ?? 0, line));
    const starts: number[] = [];
    const end = Math.min(rarest.end + run.length, lines.length);
    for (let at = Math.max(rarest.start - run.length, 0), matched = 0; at < end; at++) {
      matched = extend(matched, lines[at]);
      if (matched === run.length) starts.push(at + 1 - matched);
    }
    return starts;
  };
}

/** From the first to the last place of each line. */
function spansOf(lines: readonly string[]): Map<string, Place> {
  const spans = new Map<string, Place>();
  lines.forEach((line, at) => {
    const span = spans.get(line);
    if (span) span.end = at + 1;
    else spans.set(line, { start: at, end: at + 1 });
  });
  return spans;
}
