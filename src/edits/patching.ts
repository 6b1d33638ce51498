import { lineEndFitter, splitLines, withoutLineEnd } from './lines.ts';
import { hunkPlacer } from './placement.ts';
import type { Hunk } from './request.ts';

export function applyHunks(text: string, hunks: readonly Hunk[]): string {
  const lines = splitLines(text);
  const place = hunkPlacer(lines.map(withoutLineEnd));
  const pieces: string[] = [];
  let done = 0;
  for (const [index, hunk] of hunks.entries()) {
    const { start, end } = place(hunk, `hunk ${index + 1}`);
    const neighbour = [lines[start], lines[start - 1], lines[0]].join('');
    pieces.push(lines.slice(done, start).join(''), rewrite(hunk, lines.slice(start, end), neighbour));
    done = end;
  }
  return joinLines([...pieces, lines.slice(done).join('')], text);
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
