import { basename, dirname, extname } from 'node:path';
import type { ProjectView } from '../../runners/runner.ts';
import { relativePosix } from '../../system/paths.ts';

const PROSE =
  /\.(md|markdown|rst|adoc)$|^(LICEN[CS]E|COPYING|NOTICE|AUTHORS|CODEOWNERS|CHANGELOG|README)(\.txt)?$|^\.(gitignore|gitattributes|mailmap)$/;
const TEST_DATA = /(^|\/)_*(tests?|specs?|testdata|fixtures?|snapshots?|resources|templates?)_*\//;
const CODE = /\.([cm]?[jt]sx?|vue|py|rs|go|java|kt|[ch](pp)?|sh|rb|pl|mk)$|^(GNU)?[Mm]akefile$/;
const CONFIG = /\.(toml|ini|cfg)$|^(package|keepgreen)\.json$/;
const MAX_SEARCHED_FILES = 5000;

export function isCode(path: string): boolean {
  return CODE.test(basename(path));
}

export function isProse(path: string): boolean {
  return PROSE.test(basename(path));
}

/** Whether tests can be made from this file: it is data, or lies in a folder of tests. */
export function isTestMaterial(root: string, path: string): boolean {
  return !isCode(path) || TEST_DATA.test(relativePosix(root, path)) || basename(path) === 'conftest.py';
}

/** Whether this is prose that no code names: not by its name, its folder or its kind. Anything else may reach a test. */
export function isInert(path: string, view: ProjectView): boolean {
  const name = basename(path);
  if (!isProse(path) || TEST_DATA.test(relativePosix(view.top, path))) return false;
  const searched = view.files(view.top).filter((file) => isCode(file.path) || CONFIG.test(basename(file.path)));
  if (searched.length > MAX_SEARCHED_FILES) return false;

  const kind = literally(extname(name) || name);
  const folder = dirname(path) === view.top ? '(?!)' : literally(basename(dirname(path)));
  const inCode = new RegExp(
    `["'\`/]${literally(name)}|[*"'\`}\\\\]${kind}\\b|["'\`/]${folder}["'\`/]|(embed|\\t.*) ${literally(name)}`,
  );
  // A manifest names the README for the package's page, which runs no test. A script or a doctest option does.
  const inConfig = new RegExp(`\\*${kind}|(test|doctest|addopts).*${literally(name)}`, 'i');
  return !searched.some((file) =>
    (CONFIG.test(basename(file.path)) ? inConfig : inCode).test(view.read(file.path) ?? ''),
  );
}

function literally(text: string): string {
  return text.replace(/[^\w]/g, '\\$&');
}
