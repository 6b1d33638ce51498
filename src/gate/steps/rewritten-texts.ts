// A test that still expects a text which the change rewrote shows no mistake.

import { changedStretches } from '../../edits/hunks.ts';
import { covers, type Span } from '../../languages/syntax-node.ts';
import { type Text, textsIn } from '../../languages/texts.ts';
import type { Failure } from '../../model/findings.ts';
import type { ChangedFile, Outliner, Place } from '../../runners/runner.ts';
import { remembered, without } from '../../system/collections.ts';
import { once } from '../../system/once.ts';
import { relativePosix } from '../../system/paths.ts';
import { literalPattern } from '../../system/patterns.ts';
import { isEndToEndFile } from '../plan/left-out.ts';
import type { Search } from './search.ts';

export interface Rewrite {
  was: string;
  /** The texts that were written in its place. */
  is: string[];
}

/** A line of a test that has the old text. `test` is the lines of that test, if it is in one. */
export interface Expectation extends Place {
  test?: Span;
}

const WORD = /[\p{L}\p{N}]+/gu;
/** Unlike a name that the code goes by, it begins with a capital or has several words. */
const FOR_PEOPLE = /^\p{Lu}\P{Lu}|\p{L} +\p{L}/u;

export function rewritesIn({ path, before, after }: ChangedFile): Rewrite[] {
  if (before === undefined || after === undefined) return [];
  const shown = (source: string): Text[] =>
    textsIn(path, source).filter(({ steers, isPattern }) => !steers && !isPattern);
  const [old, next] = [shown(before), shown(after)];
  const among = (texts: readonly Text[], from: number, lines: readonly string[]): string[] =>
    texts.filter(({ line }) => from <= line && line < from + lines.length).map(({ text }) => text);
  return changedStretches(before, after).flatMap(({ removed, added, removedFrom, addedFrom }) => {
    const [left, came] = [among(old, removedFrom, removed), among(next, addedFrom, added)];
    const is = without(came, left, String);
    return without(left, came, String).flatMap((was) =>
      is.length > 0 && /\p{L}.*\p{L}/u.test(was) ? { was, is } : [],
    );
  });
}

/** The tests that still have the old text of one rewrite. */
export class StaleTests {
  private readonly inFile = remembered((file) =>
    expectationsIn(this.rewrite, file, this.search.read(file), this.outline),
  );
  /** Where the product has the text elsewhere too, a test that has not failed may mean that one. */
  private readonly everywhere = once((): Expectation[] | undefined => {
    const { rewrite, search, outline } = this;
    const offers = (file: string): boolean => {
      const source = search.read(file);
      if (!source.includes(rewrite.was)) return false;
      if (isEndToEndFile(relativePosix(search.top, file)) || outline(file, source).regions.length > 0) return false;
      return textsIn(file, source).some(({ text }) => has(text, rewrite.was) && !rewrite.is.includes(text));
    };
    return search.paths().some(offers) ? undefined : search.paths().flatMap(this.inFile);
  });

  constructor(
    readonly rewrite: Rewrite,
    private readonly search: Search,
    private readonly outline: Outliner,
  ) {}

  explain(failure: Failure): boolean {
    return isExplainedBy(this.rewrite, failure, failure.file ? this.inFile(failure.file) : []);
  }

  placesFor({ file, line }: Failure): Expectation[] {
    return this.everywhere() ?? (file ? this.inFile(file) : []).filter(({ test }) => !test || covers([test], line));
  }
}

function expectationsIn(rewrite: Rewrite, file: string, source: string, outline: Outliner): Expectation[] {
  const words = wordsOf(rewrite.was);
  // Any text that `expects` has the one word of the old text, or two in a row.
  const pairs = words.length > 1 ? words.slice(1).map((word, at) => `${words[at]}[^\\p{L}\\p{N}]+${word}`) : words;
  if (!new RegExp(pairs.join('|'), 'iu').test(source)) return [];
  const { tests, regions } = outline(file, source);
  const isTitle = ({ text, line }: Text): boolean =>
    tests.some(({ name, from, to }) => name === text && from === line && to > line);
  const texts = regions.length > 0 ? textsIn(file, source) : [];
  const found = texts.filter((one) => expects(one, rewrite) && covers(regions, one.line) && !isTitle(one));
  const lines = new Set(found.map(({ line }) => line));
  return [...lines].map((line) => ({ file, line, test: tests.findLast((test) => covers([test], line)) }));
}

/** A failure's message is short, and may leave both texts out. Then its own test has to spell the old one. */
function isExplainedBy(rewrite: Rewrite, failure: Failure, inFile: readonly Expectation[]): boolean {
  const { was, is } = rewrite;
  const { kind, message = '', line } = failure;
  if (kind !== 'test') return false;
  const isInTest = inFile.some((place) => place.line === line || (place.test && covers([place.test], line)));
  if (FOR_PEOPLE.test(was) && (isInTest || has(message.toLowerCase(), was.toLowerCase()))) return true;
  const [old, next] = [wordsOf(was), is.flatMap(wordsOf)];
  const tells = (words: string[]): boolean => words.length === 0 || words.some((word) => has(message, word));
  const [gone, come] = [without(old, next, String), without(next, old, String)];
  const tellsBoth = gone.length + come.length > 0 ? tells(gone) && tells(come) : has(message, was);
  return tellsBoth && (inFile.length > 0 || has(message, was));
}

/** It has the whole old text, or a few words of it that are gone. */
function expects({ text, isPattern }: Text, rewrite: Rewrite): boolean {
  const plain = (one: string): string => (isPattern ? one.toLowerCase().replace(/^\^|\$$|\\(?=\W)/g, '') : one);
  const [wanted, was, is] = [plain(text), plain(rewrite.was), rewrite.is.map(plain)];
  if (has(wanted, was)) return !is.some((now) => has(now, was) && has(wanted, now));
  return /\p{L} +\p{L}/u.test(wanted) && has(was, wanted) && !is.some((now) => has(now, wanted));
}

/** Whether `part` stands in `text`, and not within a longer word. */
function has(text: string, part: string): boolean {
  if (!text.includes(part)) return false;
  const [start, end] = [/^\w/.test(part) ? '\\b' : '', /\w$/.test(part) ? '\\b' : ''];
  return new RegExp(start + literalPattern(part) + end).test(text.replace(/\\[nt]/g, ' '));
}

function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}
