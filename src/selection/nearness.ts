import { basename, dirname, extname } from 'node:path';

const TEST_WORD = /^(tests?|specs?)$/;
/** These name a folder's module, and say nothing by themselves. */
const INDEX = /^(index|__init__|mod|lib|main)$/;
export const SAME_NAME = 100;
const SHARED_WORD = 10;

/** How much the path of a test file looks like that of a source's own. With no word of its name in common, it is 0. */
export function kinship(source: string, test: string): number {
  const [ours, theirs] = [nameOf(source), nameOf(test)];
  const shared = theirs.filter((word) => ours.includes(word)).length;
  if (shared === 0) return 0;
  const folders = new Set(wordsOf(dirname(source)));
  const sharedFolders = wordsOf(dirname(test)).filter((word) => folders.has(word)).length;
  return (ours.join() === theirs.join() ? SAME_NAME : (SHARED_WORD * shared) / theirs.length) + sharedFolders / 100;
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
