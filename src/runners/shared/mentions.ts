// Which test files speak of a change. It only orders tests, and leaves none out.

import { parse } from 'node:path';
import type { ChangedFile } from '../runner.ts';

const NAME = /[\p{L}_$][\p{L}\d_$]{2,}/gu;
/** Each is searched for in every test file. */
const MAX_NAMES = 30;

/** Those of `paths` that use the change's names come first. A name that few of them use counts for more. */
export function byMentions(
  paths: readonly string[],
  changed: readonly ChangedFile[],
  read: (path: string) => string | undefined,
): string[] {
  const texts = paths.map((path) => read(path) ?? '');
  const scores = paths.map(() => 0);
  for (const name of new Set(changed.flatMap(namesOf).slice(0, MAX_NAMES))) {
    const counts = texts.map((text) => text.split(name).length - 1);
    const rarity = Math.log((paths.length + 1) / (counts.filter(Boolean).length || 1));
    for (const [index, count] of counts.entries()) scores[index] = (scores[index] ?? 0) + rarity * Math.log1p(count);
  }
  return [...paths.keys()].sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0)).flatMap((index) => paths[index] ?? []);
}

/** The file's own name, and those in its first changed line and in the top-level line above that. */
function namesOf({ path, before = '', after = '' }: ChangedFile): string[] {
  const [earlier, later] = [before.split('\n'), after.split('\n')];
  const at = earlier.findIndex((line, index) => line !== later[index]);
  const heading = earlier.slice(0, at + 1).findLast((line) => /^\w/.test(line));
  return [parse(path).name, earlier[at], heading].join(' ').match(NAME) ?? [];
}
