// Tells a block that waits for its end from other syntax errors.

import { changedLines } from '../edits/hunks.ts';
import { parse } from './parsing.ts';

const CLOSERS: Readonly<Record<string, string>> = { '{': '}', '(': ')', '[': ']' };
/** Brackets, and tags that do not close themselves. */
const MARK = /[{}()[\]]|<(\/?)([\w.]*)(?:\s(?:=>|[^<>])*)?(?<![/=])>/g;
const STRING_OR_COMMENT = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?<!\S)(\/\/|# ).*/g;
const CLOSES = /^\s*([})\]]|<\/|(end|except|finally)\b)/;
/** Each place that the end may go costs a parse. */
const MOST_PLACES = 12;
const MOST_PARSES = 2 * MOST_PLACES;

/** Whether the change wrote the first line of a block or a tag, and the file parses once its end is added further down. */
export function leavesBlockOpen(path: string, before: string, after: string): boolean {
  const errorsIn = (text: string): number => parse(path, text)?.errors ?? 0;
  const allowed = errorsIn(before);
  if (errorsIn(after) <= allowed) return false;
  const lines = after.split('\n');
  const { removed, added } = changedLines(before, after);
  const earlier = before.split('\n');
  const [moved, written] = [new Set(removed.map((number) => earlier[number - 1]?.trim())), new Set(added)];
  let parses = 0;
  return added.some((number) => {
    const line = lines[number - 1] ?? '';
    const end = parses < MOST_PARSES && !moved.has(line.trim()) && endOf(line, path);
    if (!end) return false;
    const indent = line.slice(0, line.search(/\S/));
    const places = placesBelow(lines, number, indent.length);
    const [first = 0] = places;
    if (written.has(first + 1) && CLOSES.test(lines[first] ?? '') && lines[first]?.startsWith(indent)) return false;
    const closedAt = (at: number): string => lines.toSpliced(at, 0, indent + end).join('\n');
    return places.some((at) => parses++ < MOST_PARSES && errorsIn(closedAt(at)) <= allowed);
  });
}

/** What closes all that a line leaves open at its end. */
function endOf(line: string, path: string): string | undefined {
  const code = line.replace(STRING_OR_COMMENT, '').trim();
  if (path.endsWith('.py') && code === 'try:') return 'finally: pass';
  if (path.endsWith('.rb') && /^(if|unless|begin|while|case|module|class|def)\b|\bdo( \|.*\|)?$/.test(code))
    return 'end';
  if (!/[{([>]$/.test(code)) return undefined;
  const open: string[] = [];
  for (const [mark, slash, tag] of code.matchAll(MARK)) {
    const closer = tag === undefined ? CLOSERS[mark] : slash ? undefined : `</${tag}>`;
    if (closer) open.push(closer);
    else open.pop();
  }
  const end = open.reverse().join('');
  return code === 'try {' ? `${end} finally {}` : end;
}

/** The lines before which a block that begins on line `number` may end: those that are indented no further. */
function placesBelow(lines: readonly string[], number: number, depth: number): number[] {
  const isPlace = (line: string, at: number): boolean => at >= number && /\S/.test(line) && line.search(/\S/) <= depth;
  return [...lines.flatMap((line, at) => (isPlace(line, at) ? at : [])).slice(0, MOST_PLACES), lines.length];
}
