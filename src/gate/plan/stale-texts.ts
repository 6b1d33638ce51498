// A suite that is not run can still be read: a text or a name that a change has removed from the product may live on there.

import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Note } from '../../model/findings.ts';
import { readPackage } from '../../runners/javascript/manifest.ts';
import type { ChangedFile, ProjectView } from '../../runners/runner.ts';
import { isProse } from '../../runners/shared/prose.ts';
import { indexBy, remembered } from '../../system/collections.ts';
import { ancestors, isWithin, relativePosix } from '../../system/paths.ts';
import { MANIFESTS } from '../../workspace/root.ts';
import { isEndToEndFile, isLeftOutSample } from './left-out.ts';
import { isCode, MAX_SEARCHED_FILES } from './relevance.ts';
import { type Removal, removedNames, removedTexts } from './removals.ts';

const TEST_FILE = /[._](test|spec)\.\w+$|(^|\/)(test_[^/]*$|_*tests?_*\/)/;
const BROWSER_IMPORT = /["'](@playwright\/test|@wdio\/globals|testcafe)["']|^from playwright\b/m;
const MAX_REMOVALS = 20;
const MAX_NOTES = 3;

/** What a file is to this search. Tests that run speak for themselves. */
type Role = 'product' | 'run-test' | 'unrun-test' | 'sample';

export function findStaleTexts(files: readonly ChangedFile[], view: ProjectView): Note[] {
  const hasManifest = remembered((dir) => MANIFESTS.some((name) => existsSync(join(dir, name))));
  const projectOf = (path: string): string => ancestors(dirname(path), view.top).find(hasManifest) ?? view.top;
  const isSample = remembered((dir) => isLeftOutSample(dir, view));
  const textOf = remembered((path) => view.read(path) ?? '');
  const roleOf = remembered((path): Role => {
    const name = relativePosix(view.top, path);
    if (isEndToEndFile(name)) return 'unrun-test';
    if (!TEST_FILE.test(name)) return isSample(projectOf(path)) ? 'sample' : 'product';
    return isSample(projectOf(path)) || (isCode(path) && BROWSER_IMPORT.test(textOf(path))) ? 'unrun-test' : 'run-test';
  });

  const edited = files.filter(({ path }) => !isProse(path) && !roleOf(path).endsWith('test'));
  const notes = [...indexBy(edited, ({ path }) => [projectOf(path)])].flatMap(([root, own]) => {
    const texts = own.flatMap((file) => removedTexts(file, root));
    const names = own.flatMap((file) => removedNames(file, modulesOf(file.path, root, view)));
    if (texts.length + names.length === 0) return [];
    const all = view.files(view.top).flatMap(({ path }) => (isProse(path) ? [] : path));
    const isSpec = (path: string): boolean => isCode(path) && roleOf(path) === 'unrun-test';
    const inProject = all.filter((path) => isWithin(root, path));
    // Apps of one repository may have the same texts, so one with such tests of its own is searched alone.
    const near = inProject.length <= MAX_SEARCHED_FILES && inProject.some(isSpec) ? inProject : all;
    const search = (
      removals: readonly Removal[],
      paths: readonly string[],
      mayUse: (path: string) => boolean,
    ): Note[] =>
      removals.length === 0 || paths.length > MAX_SEARCHED_FILES
        ? []
        : staleAmong(removals, {
            users: paths.filter(mayUse),
            product: paths.filter((path) => !roleOf(path).endsWith('test')),
            textOf,
          });
    return [
      ...search(
        names,
        isSample(root) ? inProject : all,
        (path) => isSpec(path) || (isCode(path) && roleOf(path) === 'sample'),
      ),
      ...search(texts, isSample(root) ? inProject : near, isSpec),
    ];
  });
  return notes.slice(0, MAX_NOTES);
}

interface Searched {
  users: string[];
  product: string[];
  textOf(path: string): string;
}

function staleAmong(removals: readonly Removal[], { users, product, textOf }: Searched): Note[] {
  const distinct = [...new Map(removals.map((removal) => [removal.text, removal])).values()].slice(0, MAX_REMOVALS);
  const sources = users.map((file) => ({ file, source: textOf(file), lines: textOf(file).split('\n') }));
  return distinct.flatMap(({ text, isUsedBy, isOfferedBy }): Note[] => {
    const places = sources.flatMap(({ file, source, lines }) =>
      lines.flatMap((line, index) => (isUsedBy(line, source) ? { file, line: index + 1 } : [])),
    );
    const isStale = places.length > 0 && !product.some((path) => isOfferedBy(path, textOf(path)));
    return isStale ? [{ kind: 'stale-text', text, places }] : [];
  });
}

/** Its package, and the folders from there down to it. */
function modulesOf(path: string, root: string, view: ProjectView): string[] {
  const folders = ancestors(dirname(path), root).map((dir) => basename(dir));
  return [readPackage(root, view.read)?.name ?? '', ...folders].filter(Boolean);
}
