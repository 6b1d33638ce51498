// The one rule for which test file is most plainly about a change.

import { basename, dirname, extname } from 'node:path';
import type { Mentions } from './mentions.ts';

const TEST_WORD = /^(tests?|specs?)$/;
/** These name a folder's module, and say nothing by themselves. */
const INDEX = /^(index|__init__|mod|lib|main)$/;
export const SAME_NAME = 100;
const SHARED_WORD = 10;

export interface RankedFile {
  file: string;
  /** How much its name is like that of a source, or of what changed there. */
  kinship: number;
  callsChange: boolean;
}

/**
 * The best comes first, and equal ones keep their order. `areEntering`: the record shows that they all enter the changed
 * function. A call by its name may then be a namesake's, and says less than the file's name.
 */
export function rankTestFiles(
  sources: readonly string[],
  testFiles: readonly string[],
  mentions: Mentions,
  { areEntering = false } = {},
): RankedFile[] {
  const named = sources.flatMap(mentions.namesAt).map(wordsOf);
  const kinshipOf = (file: string): number =>
    Math.max(...sources.map((source) => kinship(source, file)), 0) +
    Math.max(...named.map((words) => shareOf(nameOf(file), words)), 0);
  const scores = mentions.scoresOf(testFiles);
  return testFiles
    .map((file, at) => ({
      file,
      kinship: kinshipOf(file),
      callsChange: mentions.callsChange(file),
      score: scores[at] ?? 0,
    }))
    .sort((a, b) => {
      const [byName, byCall] = [b.kinship - a.kinship, +b.callsChange - +a.callsChange];
      return (areEntering ? byName || byCall : byCall || byName) || b.score - a.score;
    });
}

/** How much the path of a test file looks like that of a source's own. With no word of its name in common, it is 0. */
export function kinship(source: string, test: string): number {
  const [ours, theirs] = [nameOf(source), nameOf(test)];
  const share = shareOf(theirs, ours);
  if (share === 0) return 0;
  const folders = new Set(wordsOf(dirname(source)));
  const sharedFolders = wordsOf(dirname(test)).filter((word) => folders.has(word)).length;
  return (ours.join() === theirs.join() ? SAME_NAME : share) + sharedFolders / 100;
}

function shareOf(name: readonly string[], words: readonly string[]): number {
  return (SHARED_WORD * name.filter((word) => words.includes(word)).length) / (name.length || 1);
}

function nameOf(path: string): string[] {
  const stem = basename(path, extname(path)).replace(/\.(test|spec)$/, '');
  return wordsOf(INDEX.test(stem) ? basename(dirname(path)) : stem);
}

function wordsOf(text: string): string[] {
  const words =
    text
      .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
      .toLowerCase()
      .match(/[\p{L}\d]+/gu) ?? [];
  return words.filter((word) => !TEST_WORD.test(word));
}
