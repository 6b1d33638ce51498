import { basename, dirname, extname } from 'node:path';
import { RUNNERS } from '../../runners/list.ts';
import type { ProjectView } from '../../runners/runner.ts';
import { isProse } from '../../runners/shared/prose.ts';
import { relativePosix } from '../../system/paths.ts';
import { literalPattern } from '../../system/patterns.ts';
import { MANIFESTS } from '../../workspace/root.ts';

const TEST_FOLDER = /(^|\/)_*(tests?|specs?|testdata|fixtures?|snapshots?)_*\//;
/** A product may have a folder of `fixtures` or `snapshots` too, but none of these. */
const SUPPORT_FOLDER = /(^|\/)(tests?|testdata|__\w+__)\/|^spec\//;
const DATA_FOLDER = new RegExp(`${TEST_FOLDER.source}|(^|/)_*(resources|templates?)_*/`);
/** No search reads more files of a project than this. */
export const MAX_SEARCHED_FILES = 5000;

export function isCode(path: string): boolean {
  return RUNNERS.some(({ code }) => code.test(path));
}

function isConfig(path: string): boolean {
  return /\.(toml|ini|cfg)$/.test(path) || (path.endsWith('.json') && MANIFESTS.includes(basename(path)));
}

/** Whether tests can be made from this file: it is data, or lies in a folder of tests. */
export function isTestMaterial(root: string, path: string): boolean {
  return !isCode(path) || DATA_FOLDER.test(relativePosix(root, path)) || basename(path) === 'conftest.py';
}

/** Whether this is there for the tests alone, even if it holds none. */
export function isTestSupport(root: string, path: string): boolean {
  return SUPPORT_FOLDER.test(relativePosix(root, path)) || basename(path) === 'conftest.py';
}

/** Whether this is an input or an expected output of tests, and no part of the product. */
export function isTestData(root: string, path: string): boolean {
  return !isCode(path) && TEST_FOLDER.test(relativePosix(root, path));
}

/** Whether this is prose that no code names: not by its name, its folder or its kind. Anything else may reach a test. */
export function isUnusedProse(path: string, view: ProjectView): boolean {
  const name = basename(path);
  if (!isProse(path) || DATA_FOLDER.test(relativePosix(view.top, path))) return false;
  const searched = view.files(view.top).filter((file) => isCode(file.path) || isConfig(file.path));
  if (searched.length > MAX_SEARCHED_FILES) return false;

  const kind = literalPattern(extname(name) || name);
  const folder = dirname(path) === view.top ? '(?!)' : literalPattern(basename(dirname(path)));
  const inCode = new RegExp(
    `["'\`/]${literalPattern(name)}|[*"'\`}\\\\]${kind}\\b|["'\`/]${folder}["'\`/]|(embed|\\t.*) ${literalPattern(name)}`,
  );
  // A manifest names the README for the package's page, which runs no test. A script or a doctest option does.
  const inConfig = new RegExp(`\\*${kind}|(test|doctest|addopts).*${literalPattern(name)}`, 'i');
  return !searched.some((file) => (isConfig(file.path) ? inConfig : inCode).test(view.read(file.path) ?? ''));
}
