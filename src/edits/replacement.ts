import { Rejection } from '../system/rejection.ts';
import { withoutBom } from './encoding.ts';
import { IndexedText } from './indexed-text.ts';
import { type LineEndFitter, lineAt, lineEndFitter, sharedEnds, toLf } from './lines.ts';
import { Mismatch } from './nearest.ts';
import { type Dialect, type Entry, refuseOversize } from './request.ts';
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
/** Fewer entries are quicker without an index, and the index of more text would not fit in memory. */
const INDEXED = { minEntries: 200, maxChars: 2_000_000 };
const EVERYWHERE_KEY: Record<Dialect, string> = { oldText: 'replaceAll', old_string: 'replace_all' };

/** Applies every entry to `text`, or throws a rejection that names the one at fault. */
export function replaceEntries(text: string, entries: readonly Entry[], dialect: Dialect): string {
  const nameOf = (index: number): string => (entries.length > 1 ? `${dialect} of entry ${index + 1}` : dialect);
  if (dialect === 'old_string') return replaceInTurn(text, entries, nameOf);
  const view = plainView(text);
  const matches = entries
    .flatMap((entry, index) => matchEntry(view, entry, dialect, nameOf(index)).map((match) => ({ ...match, index })))
    .sort((a, b) => a.start - b.start);
  refuseOverlaps(text, matches);
  return splice(text, matches);
}

/** Each entry sees the result of the one before. */
function replaceInTurn(text: string, entries: readonly Entry[], nameOf: (index: number) => string): string {
  let [current, done] = [text, 0];
  for (const batch of batchesOf(entries)) {
    let indexed = batch.length >= INDEXED.minEntries ? new IndexedText(current, batch.map(needleOf)) : undefined;
    for (const entry of batch) {
      const name = nameOf(done++);
      const replace = (part: string): string =>
        part === '' && entry.find === ''
          ? entry.put
          : splice(part, matchEntry(plainView(part), entry, 'old_string', name));
      if (indexed?.editAround(needleOf(entry), entry.put.includes('\n'), replace)) continue;
      current = replace(indexed?.toString() ?? current);
      indexed = undefined;
    }
    current = indexed?.toString() ?? current;
  }
  return current;
}

/** Runs of entries that each stand once, and so can share an index. Any other entry is alone. */
function batchesOf(entries: readonly Entry[]): Entry[][] {
  const batches: Entry[][] = [];
  let room = 0;
  for (const entry of entries) {
    const size = entry.everywhere || needleOf(entry) === '' ? Number.POSITIVE_INFINITY : entry.find.length;
    if (size > room) {
      batches.push([]);
      room = INDEXED.maxChars;
    }
    batches.at(-1)?.push(entry);
    room -= size;
  }
  return batches;
}

function needleOf({ find }: Entry): string {
  return toLf(withoutBom(find));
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
  const find = needleOf(entry);
  if (find === '') throw new Rejection(`${name} is empty. Quote the text to replace, or send content.`);
  const exact: Search = { view: plain, length: find.length, starts: occurrences(plain.text, find, entry.everywhere) };
  const { view, length, starts } =
    exact.starts.length === 0 && dialect === 'oldText' ? searchLoosely(plain, find, entry.everywhere) : exact;
  if (starts.length === 0) throw new Mismatch(`${name} is not in the file.`, plain.text.split('\n'), find);
  if (starts.length > 1 && !entry.everywhere) {
    const places = describePlaces(view.text, starts);
    throw new Rejection(`${name} matches ${places}. Quote more around it, or set ${EVERYWHERE_KEY[dialect]}.`);
  }
  refuseOversize(starts.length * entry.put.length);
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
  refuseOversize(matches.reduce((size, { start, end, put }) => size + put.length - (end - start), text.length));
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
