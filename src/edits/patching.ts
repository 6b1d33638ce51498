import { Rejection } from '../system/rejection.ts';
import { withoutBom } from './encoding.ts';
import { lineEndFitter, splitLines, toLf, withoutLineEnd } from './lines.ts';
import { describeNearest } from './nearest.ts';
import type { Hunk } from './request.ts';

/** Applies each hunk where its old lines stand, nearest to the line that it states. There is no fuzz. */
export function applyHunks(text: string, hunks: readonly Hunk[]): string {
  const lines = splitLines(text);
  const bare = lines.map(withoutLineEnd);
  const pieces: string[] = [];
  let done = 0;
  let drift = 0;
  for (const [index, hunk] of hunks.entries()) {
    const wanted = hunk.lines.filter(({ sign }) => sign !== '+').map((line) => withoutBom(withoutLineEnd(line.text)));
    const start = findPlace(bare, wanted, hunk.start + drift, done);
    if (start === undefined) {
      throw new Rejection(`hunk ${index + 1} does not match. ${describeNearest(toLf(text), wanted.join('\n'))}`);
    }
    const neighbour = [lines[start], lines[start - 1], lines[0]].join('');
    pieces.push(lines.slice(done, start).join(''), rewrite(hunk, lines.slice(start, start + wanted.length), neighbour));
    done = start + wanted.length;
    drift = start - hunk.start;
  }
  return joinLines([...pieces, lines.slice(done).join('')], text);
}

function findPlace(
  lines: readonly string[],
  wanted: readonly string[],
  stated: number,
  first: number,
): number | undefined {
  const last = lines.length - wanted.length;
  const matches = (start: number): boolean =>
    start >= first && start <= last && wanted.every((line, index) => lines[start + index] === line);
  // With no old line to go by, any other place would be a guess.
  if (wanted.length === 0) return matches(stated) ? stated : undefined;
  const centre = Math.min(stated, last);
  for (let distance = 0; distance <= lines.length; distance++) {
    if (matches(centre + distance)) return centre + distance;
    if (matches(centre - distance)) return centre - distance;
  }
  return undefined;
}

function rewrite(hunk: Hunk, old: readonly string[], neighbour: string): string {
  // A hunk with a CR in it was made from the real bytes, and means its line ends.
  const isLiteral = hunk.lines.some(({ text }) => text.endsWith('\r\n'));
  const fit = lineEndFitter(neighbour);
  let next = 0;
  const lines = hunk.lines.map(({ sign, text }) => {
    if (sign === '+') return isLiteral ? text : fit(text);
    const line = old[next++] ?? '';
    return sign === '-' ? '' : line;
  });
  return joinLines(lines, neighbour);
}

/** A last line that is last no more needs a line end, even where the diff left out its "No newline" marker. */
function joinLines(pieces: readonly string[], sample: string): string {
  const lineEnd = lineEndFitter(sample)('\n');
  return pieces
    .filter((piece) => piece !== '')
    .map((piece, index, all) => (piece.endsWith('\n') || index === all.length - 1 ? piece : piece + lineEnd))
    .join('');
}
