// Where an entry that matches nothing was probably meant to match.

import { excerpt } from '../system/excerpt.ts';
import { Rejection } from '../system/rejection.ts';
import { holdsPrivateKey } from '../system/secret-files.ts';
import { sharedEnds } from './lines.ts';

const MAX_LINES_COMPARED = 100;
const MAX_COLUMNS_COMPARED = 400;
const MAX_PLACES_PER_LINE = 200;
const MIN_LIKENESS = 0.4;
const LEAD_IN = 30;
const NOTHING_CLOSE = 'Nothing in it is close; read it again.';

/** Text that is not in its file. The message holds nothing of the file, which may be full of secrets. */
export class Mismatch extends Rejection {
  /** The files whose text `quoting` may hold. */
  sources: readonly string[] = [];
  /** The message with the nearest line in it. */
  quoting: string;

  constructor(fault: string, lines: readonly string[], wanted: string) {
    const { plain, quoting } = describeNearest(lines, wanted);
    super(`${fault} ${plain}`);
    this.quoting = `${fault} ${lines.some(holdsPrivateKey) ? plain : quoting}`;
  }
}

/** The first line of the file to differ from `wanted`, at the place most like it. */
function describeNearest(lines: readonly string[], wanted: string): { plain: string; quoting: string } {
  const wantedLines = wanted.replace(/^\n+/, '').split('\n');
  const start = placeBySameLines(lines, wantedLines) ?? placeByLikeLine(lines, wantedLines);
  if (start === undefined) return { plain: NOTHING_CLOSE, quoting: NOTHING_CLOSE };
  const differing = wantedLines.findIndex(
    (line, index) => !fits(lines[start + index], line, index, wantedLines.length),
  );
  const index = Math.min(start + Math.max(differing, 0), lines.length - 1);
  const quote = quoteDifference(lines[index] ?? '', wantedLines[Math.max(differing, 0)] ?? '');
  const plain = `Nearest is line ${index + 1}, not quoted as the file may hold secrets.`;
  if (index === start) return { plain, quoting: `Nearest is line ${start + 1}: ${quote}` };
  return { plain, quoting: `Nearest starts at line ${start + 1}, but line ${index + 1} is ${quote}` };
}

/** An entry may start and end in the middle of a line. */
function fits(line: string | undefined, wanted: string, index: number, count: number): boolean {
  if (index === 0) return line?.endsWith(wanted) ?? false;
  return index === count - 1 ? (line?.startsWith(wanted) ?? false) : line === wanted;
}

/** Each line that is in both, indentation aside, votes for a start. Longer lines count for more. */
function placeBySameLines(lines: readonly string[], wanted: readonly string[]): number | undefined {
  const compared = wanted.slice(0, MAX_LINES_COMPARED).map((line) => line.trim());
  const places = new Map(compared.filter((line) => /\w/.test(line)).map((line): [string, number[]] => [line, []]));
  lines.forEach((line, index) => {
    const found = places.get(line.trim());
    if (found && found.length < MAX_PLACES_PER_LINE) found.push(index);
  });
  const votes = new Map<number, number>();
  for (const [offset, line] of compared.entries()) {
    for (const index of places.get(line) ?? []) {
      if (index >= offset) votes.set(index - offset, (votes.get(index - offset) ?? 0) + line.length);
    }
  }
  return [...votes].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** Finds the line that shares the most pairs of characters with the longest wanted line. */
function placeByLikeLine(lines: readonly string[], wanted: readonly string[]): number | undefined {
  const longest = wanted.reduce((a, b) => (b.trim().length > a.trim().length ? b : a));
  const probe = longest.trim().slice(0, MAX_COLUMNS_COMPARED);
  const lastSeenIn = new Map<number, number>();
  for (let at = 1; at < probe.length; at++) lastSeenIn.set(pairAt(probe, at), -1);
  let best = { index: -1, score: lastSeenIn.size * MIN_LIKENESS };
  for (const [index, line] of lines.entries()) {
    let shared = 0;
    for (let at = 1; at < Math.min(line.length, MAX_COLUMNS_COMPARED); at++) {
      const pair = pairAt(line, at);
      if ((lastSeenIn.get(pair) ?? index) === index) continue;
      lastSeenIn.set(pair, index);
      shared++;
    }
    // Among equals, the shorter line is the closer one.
    const score = shared - line.length / (line.length + MAX_COLUMNS_COMPARED);
    if (score > best.score) best = { index, score };
  }
  return best.index === -1 ? undefined : Math.max(best.index - wanted.indexOf(longest), 0);
}

function pairAt(text: string, at: number): number {
  return (text.charCodeAt(at - 1) << 14) ^ text.charCodeAt(at);
}

function quoteDifference(line: string, wanted: string): string {
  const { head } = sharedEnds(line, wanted);
  return excerpt(head > LEAD_IN * 2 ? `...${line.slice(head - LEAD_IN)}` : line, LEAD_IN * 3);
}
