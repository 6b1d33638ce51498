// Which test files speak of a change. It only orders tests, and leaves none out.

import { parse as parsePath } from 'node:path';
import { changedLines, linesAt } from '../../edits/hunks.ts';
import { functionsAt } from '../../languages/functions.ts';
import { parse } from '../../languages/parsing.ts';
import { literalPattern } from '../../system/patterns.ts';
import type { ChangedFile } from '../runner.ts';

const NAME = /[\p{L}_$][\p{L}\d_$]{2,}/gu;
/** Each is searched for in every test file. */
const MAX_NAMES = 30;

/** Gives the test of whether a text names a function that the change is in. */
export function namesFunctionOf(changed: readonly ChangedFile[]): (text: string) => boolean {
  const names = changed.slice(0, MAX_NAMES).flatMap(({ path, before = '', after = '' }) => {
    const top = parse(path, before)?.top;
    const { removed, added } = changedLines(before, after);
    return top ? functionsAt(top, removed.length > 0 ? removed : added.slice(0, 1)) : [];
  });
  const anyName = names.map(literalPattern).join('|');
  const use = new RegExp(`(?<![\\w$])(${anyName})\\s*[(<]|<(${anyName})\\b`);
  return (text) => names.length > 0 && use.test(text);
}

/** How much each text uses the words of the change. A word that few of them use counts for more. */
export function mentionScores(texts: readonly string[], changed: readonly ChangedFile[]): number[] {
  const scores = texts.map(() => 0);
  for (const name of new Set(changed.slice(0, MAX_NAMES).flatMap(wordsOf).slice(0, MAX_NAMES))) {
    const counts = texts.map((text) => text.split(name).length - 1);
    const rarity = Math.log((texts.length + 1) / (counts.filter(Boolean).length || 1));
    for (const [index, count] of counts.entries()) scores[index] = (scores[index] ?? 0) + rarity * Math.log1p(count);
  }
  return scores;
}

/** The file's own name, and those in its first changed line and in the top-level line above that. */
function wordsOf({ path, before = '', after = '' }: ChangedFile): string[] {
  const [first = 0] = changedLines(before, after).removed;
  const heading = before.split('\n', first).findLast((line) => /^\w/.test(line));
  return [parsePath(path).name, linesAt(before, [first]), heading].join(' ').match(NAME) ?? [];
}
