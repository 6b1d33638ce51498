// Which test files speak of a change. It only orders tests, and leaves none out.

import { parse as parsePath } from 'node:path';
import { changedLines, linesAt } from '../../edits/hunks.ts';
import { variablesAt } from '../../languages/declarations.ts';
import { functionsAt } from '../../languages/functions.ts';
import { parse } from '../../languages/parsing.ts';
import { remembered } from '../../system/collections.ts';
import { once } from '../../system/once.ts';
import { literalPattern } from '../../system/patterns.ts';
import type { ChangedFile } from '../runner.ts';

const NAME = /[\p{L}_$][\p{L}\d_$]{2,}/gu;
/** Each is searched for in every test file. */
const MAX_NAMES = 30;

/** It reads and parses nothing until it is asked, and nothing twice. */
export interface Mentions {
  /** The functions and variables that the change of this file is in. */
  namesAt(source: string): string[];
  callsChange(testFile: string): boolean;
  /** How much each file uses the words of the change. A word that few of them use counts for more. */
  scoresOf(testFiles: readonly string[]): number[];
}

export function mentionsOf(files: readonly ChangedFile[], read: (testFile: string) => string | undefined): Mentions {
  const changed = files.slice(0, MAX_NAMES);
  const textOf = remembered((file) => read(file) ?? '');
  const around = once(() => new Map(changed.map((file) => [file.path, declarationsAround(file)])));
  const call = once(() => {
    const names = [...around().values()].flatMap(({ functions }) => functions.map(literalPattern)).join('|');
    // A table of cases may name the function in quotes.
    return names ? new RegExp(`(?<![\\w$])(${names})\\s*[(<]|<(${names})\\b|['"](${names})['"]`) : undefined;
  });
  const words = once(() => [...new Set(changed.flatMap(wordsOf).slice(0, MAX_NAMES))]);
  const countsIn = remembered((file) => words().map((word) => textOf(file).split(word).length - 1));
  return {
    namesAt: (source) => Object.values(around().get(source) ?? {}).flat(),
    callsChange: remembered((file) => !!call()?.test(textOf(file))),
    scoresOf(testFiles) {
      const counts = testFiles.map(countsIn);
      const rarities = words().map((_, at) =>
        Math.log((counts.length + 1) / (counts.filter((row) => row[at]).length || 1)),
      );
      return counts.map((row) => row.reduce((sum, count, at) => sum + (rarities[at] ?? 0) * Math.log1p(count), 0));
    },
  };
}

function declarationsAround({
  path,
  before = '',
  after = '',
}: ChangedFile): Record<'functions' | 'variables', string[]> {
  const top = parse(path, before)?.top;
  const { removed, added } = changedLines(before, after);
  const lines = removed.length > 0 ? removed : added.slice(0, 1);
  return { functions: top ? functionsAt(top, lines) : [], variables: top ? variablesAt(top, lines) : [] };
}

/** The file's own name, and those in its first changed line and in the top-level line above that. */
function wordsOf({ path, before = '', after = '' }: ChangedFile): string[] {
  const [first = 0] = changedLines(before, after).removed;
  const heading = before.split('\n', first).findLast((line) => /^\w/.test(line));
  return [parsePath(path).name, linesAt(before, [first]), heading].join(' ').match(NAME) ?? [];
}
