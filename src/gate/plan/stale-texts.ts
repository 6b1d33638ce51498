import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { changedStretches } from '../../edits/hunks.ts';
import type { Note } from '../../model/findings.ts';
import type { ChangedFile, ProjectView } from '../../runners/runner.ts';
import { isProse } from '../../runners/shared/prose.ts';
import { indexBy } from '../../system/collections.ts';
import { ancestors, relativePosix } from '../../system/paths.ts';
import { literalPattern } from '../../system/patterns.ts';
import { MANIFESTS } from '../../workspace/root.ts';
import { isEndToEndFile } from './left-out.ts';
import { isCode } from './relevance.ts';

// An end-to-end suite is not run, but it can be read: a text that a change has removed from the product may live on there.

const QUOTED = /(["'`])((?:\\.|(?!\1)[^\\\n])+)\1/g;
/** The text of a tag, on its line or on one of its own. */
const IN_MARKUP = /(?:^|>)\s*(\p{Lu}[\p{L}\p{N} ,.!?'’-]*?)\s*(?:<|$)/gu;
const TEST_FILE = /[._](test|spec)\.\w+$/;
const MIN_LENGTH = 4;
/** A longer line was not written by hand. */
const MAX_LINE_LENGTH = 500;
const MAX_TEXTS = 20;
const MAX_SEARCHED_FILES = 5000;

export function findStaleTexts(files: readonly ChangedFile[], view: ProjectView): Note[] {
  const hasManifest = (dir: string): boolean => MANIFESTS.some((name) => existsSync(join(dir, name)));
  const byProject = indexBy(files, ({ path }) => [ancestors(dirname(path), view.top).find(hasManifest) ?? view.top]);
  return [...byProject].flatMap(([root, own]) => staleTextsOf(root, own, view));
}

/** Apps of one repository may have the same texts, so one with end-to-end tests of its own is searched alone. */
function staleTextsOf(root: string, files: readonly ChangedFile[], view: ProjectView): Note[] {
  const isEndToEnd = (path: string): boolean => isEndToEndFile(relativePosix(view.top, path));
  const pathsIn = (dir: string): string[] => view.files(dir).map(({ path }) => path);
  const isSpec = (path: string): boolean => isCode(path) && isEndToEnd(path);
  const all = pathsIn(pathsIn(root).some(isSpec) ? root : view.top);
  const specs = all.length > MAX_SEARCHED_FILES ? [] : all.filter(isSpec);
  if (specs.length === 0) return [];
  const texts = [...new Set(files.filter(({ path }) => !isEndToEnd(path)).flatMap(removedTexts))].slice(0, MAX_TEXTS);
  if (texts.length === 0) return [];
  const lines = specs.flatMap((file) =>
    (view.read(file) ?? '').split('\n').map((text, index) => ({ file, line: index + 1, text })),
  );
  const isStillShown = (text: string): boolean =>
    all.some((path) => !isEndToEnd(path) && !isProse(path) && !TEST_FILE.test(path) && view.read(path)?.includes(text));
  return texts.flatMap((text): Note[] => {
    const use = new RegExp(`["'\`/]${literalPattern(text)}["'\`/]`, 'i');
    const places = lines.filter((one) => use.test(one.text)).map(({ file, line }) => ({ file, line }));
    return places.length > 0 && !isStillShown(text) ? [{ kind: 'stale-text', text, places }] : [];
  });
}

function removedTexts({ before = '', after = '' }: ChangedFile): string[] {
  return changedStretches(before, after)
    .flatMap(({ removed }) => removed.filter((line) => line.length <= MAX_LINE_LENGTH))
    .flatMap((line) => [
      ...[...line.matchAll(QUOTED)].map((match) => match[2]),
      ...[...line.matchAll(IN_MARKUP)].map((match) => match[1]),
    ])
    .flatMap((text = '') => (text.length >= MIN_LENGTH && !after.includes(text) ? text : []));
}
