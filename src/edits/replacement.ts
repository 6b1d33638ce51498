import { Rejection } from '../system/rejection.ts';
import { withoutBom } from './encoding.ts';
import { type LineEndFitter, lineAt, lineEndFitter, sharedEnds, toLf } from './lines.ts';
import { describeNearest } from './nearest.ts';
import type { Dialect, Entry } from './request.ts';
import { looseView, plainView, type View } from './views.ts';

interface Match {
  start: number;
  end: number;
  /** What takes its place. */
  put: string;
}

/** Where an entry's text starts in one view of the file, and how long it is there. */
interface Search {
  view: View;
  length: number;
  starts: number[];
}

const MAX_PLACES_NAMED = 5;
const EVERYWHERE_KEY: Record<Dialect, string> = { oldText: 'replaceAll', old_string: 'replace_all' };

/** Applies every entry to `text`, or throws a rejection that names the one at fault. */
export function replaceEntries(text: string, entries: readonly Entry[], dialect: Dialect): string {
  const nameOf = (index: number): string => (entries.length > 1 ? `${dialect} of entry ${index + 1}` : dialect);
  if (dialect === 'old_string') {
    return entries.reduce((current, entry, index) => {
      if (current === '' && entry.find === '') return entry.put;
      return splice(current, matchEntry(plainView(current), entry, dialect, nameOf(index)));
    }, text);
  }
  const view = plainView(text);
  const matches = entries
    .flatMap((entry, index) => matchEntry(view, entry, dialect, nameOf(index)).map((match) => ({ ...match, index })))
    .sort((a, b) => a.start - b.start);
  refuseOverlaps(text, matches);
  return splice(text, matches);
}

/** `matches` are in the order of the text, each with the `index` of its entry. */
function refuseOverlaps(text: string, matches: readonly (Match & { index: number })[]): void {
  for (const [position, match] of matches.entries()) {
    const previous = matches[position - 1];
    if (previous && match.start < previous.end) {
      const [first, second] = [previous.index + 1, match.index + 1].sort((a, b) => a - b);
      throw new Rejection(`entries ${first} and ${second} overlap at line ${lineAt(text, match.start)}. Merge them.`);
    }
  }
}

function matchEntry(plain: View, entry: Entry, dialect: Dialect, name: string): Match[] {
  const find = toLf(withoutBom(entry.find));
  if (find === '') throw new Rejection(`${name} is empty. Quote the text to replace, or send content.`);
  const exact: Search = { view: plain, length: find.length, starts: occurrences(plain.text, find, entry.everywhere) };
  const { view, length, starts } =
    exact.starts.length === 0 && dialect === 'oldText' ? searchLoosely(plain, find, entry.everywhere) : exact;
  if (starts.length === 0) throw new Rejection(`${name} is not in the file. ${describeNearest(plain.text, find)}`);
  if (starts.length > 1 && !entry.everywhere) {
    const places = describePlaces(view.text, starts);
    throw new Rejection(`${name} matches ${places}. Quote more around it, or set ${EVERYWHERE_KEY[dialect]}.`);
  }
  return starts.map((start) => ({ ...view.locate(start, start + length), put: entry.put }));
}

function searchLoosely(plain: View, find: string, everywhere: boolean): Search {
  const view = looseView(plain);
  const needle = looseView(plainView(find)).text;
  if (needle.trim() === '') return { view, length: 0, starts: [] };
  // Space at the end of the entry is trailing space only where the line ends too: "sum " is not in "summary".
  const endsInSpace = /[^\S\n]/.test(find.at(-1) ?? '');
  const starts = endsInSpace
    ? occurrences(`${view.text}\n`, `${needle}\n`, everywhere)
    : occurrences(view.text, needle, everywhere);
  return { view, length: needle.length, starts };
}

/** All of them for `everywhere`. Otherwise just enough to report, with those that overlap: "aa" is twice in "aaa". */
function occurrences(text: string, needle: string, everywhere: boolean): number[] {
  const starts: number[] = [];
  const step = everywhere ? needle.length : 1;
  for (let at = text.indexOf(needle); at !== -1; at = text.indexOf(needle, at + step)) {
    if (starts.push(at) > MAX_PLACES_NAMED && !everywhere) break;
  }
  return starts;
}

function describePlaces(text: string, starts: readonly number[]): string {
  const lines = [...new Set(starts.slice(0, MAX_PLACES_NAMED).map((start) => lineAt(text, start)))];
  const count = starts.length > MAX_PLACES_NAMED ? `over ${MAX_PLACES_NAMED} times, first` : `${starts.length} times,`;
  return `${count} at ${lines.length > 1 ? 'lines' : 'line'} ${lines.join(', ')}`;
}

function splice(text: string, matches: readonly Match[]): string {
  const fit = lineEndFitter(text);
  const pieces = matches.map(
    (match, index) => text.slice(matches[index - 1]?.end ?? 0, match.start) + rewrite(text, match, fit),
  );
  return pieces.join('') + text.slice(matches.at(-1)?.end ?? 0);
}

/** What an entry quotes only as context keeps its own line ends, which matters where a file mixes them. */
function rewrite(text: string, { start, end, put }: Match, fit: LineEndFitter): string {
  if (!put.includes('\n')) return put;
  const old = text.slice(start, end);
  if (!old.includes('\n')) return fit(put, start);
  const view = plainView(old);
  const next = toLf(put);
  const { head, tail } = sharedEnds(view.text, next);
  const changed = view.locate(head, view.text.length - tail);
  const middle = fit(next.slice(head, next.length - tail), start + changed.start);
  return old.slice(0, changed.start) + middle + old.slice(changed.end);
}
