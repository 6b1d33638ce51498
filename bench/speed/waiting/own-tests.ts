// Finds the test file that an agent would pick for a source file. Paths are relative, with forward slashes.

import { posix } from 'node:path';
import { isTest } from '../../trial/sources.ts';

const TEST_AFFIX = /^test_|[._-](?:test|spec)$/;
/** Such a file is known by its folder's name. */
const ENTRY_POINT = /^(?:index|__init__|mod)$/;
export const RUST_TEST = /#\[test\]\s*(?:#\[.*\]\s*)*fn (\w+)/g;

/** `files` are all those of the project. A Rust file may be its own test file. */
export function ownTestFile(path: string, source: string, files: readonly string[]): string | undefined {
  const { dir, name, ext } = posix.parse(path);
  if (ext === '.go') return files.find((file) => file === posix.join(dir, `${name}_test.go`));
  if (ext === '.rs' && source.match(RUST_TEST)) return path;
  const subject = ENTRY_POINT.test(name) ? posix.basename(dir) : name.replace(/^_+/, '');
  const home = packageOf(path, files);
  const isOwn = isTestBeside(path, files);
  const named = files.filter((file) => posix.parse(file).name.replace(TEST_AFFIX, '') === subject && isOwn(file));
  // A package's index stands for the whole package.
  const candidates =
    named.length === 0 && path === posix.join(home, 'src', `index${ext}`) ? files.filter(isOwn) : named;
  return candidates.toSorted((a, b) => sharedFolders(b, path) - sharedFolders(a, path))[0];
}

/** Where no test file is named after a source, an agent searches: this is the one that has the source's name most often. */
export function searchedTestFile(
  path: string,
  files: readonly string[],
  read: (path: string) => string,
): string | undefined {
  const name = posix.parse(path).name.replace(/[-_]/g, '').toLowerCase();
  const mentions = (file: string): number => read(file).replace(/[-_]/g, '').toLowerCase().split(name).length - 1;
  const [best] = files
    .filter(isTestBeside(path, files))
    .map((file) => ({ file, count: mentions(file) }))
    .sort((a, b) => b.count - a.count);
  return best?.count ? best.file : undefined;
}

function isTestBeside(path: string, files: readonly string[]): (file: string) => boolean {
  const home = packageOf(path, files);
  return (file) =>
    isTest(file) && languageOf(file) === languageOf(path) && hasTestName(file) && packageOf(file, files) === home;
}

export function languageOf(path: string): 'py' | 'go' | 'rs' | 'js' | undefined {
  if (/\.[cm]?[jt]sx?$/.test(path)) return 'js';
  return (['py', 'go', 'rs'] as const).find((extension) => path.endsWith(`.${extension}`));
}

/** The nearest folder above `path` that holds a manifest. The top is the empty string. */
export function packageOf(path: string, files: readonly string[]): string {
  const manifest = { js: 'package.json', py: 'pyproject.toml', go: 'go.mod', rs: 'Cargo.toml' }[
    languageOf(path) ?? 'js'
  ];
  let dir = posix.dirname(path);
  while (dir !== '.' && !files.includes(`${dir}/${manifest}`)) dir = posix.dirname(dir);
  return dir === '.' ? '' : dir;
}

/** Helpers lie in folders of tests too, but not right below `test/`, where mocha, jest and Cargo take every file. */
function hasTestName(file: string): boolean {
  return (
    TEST_AFFIX.test(posix.parse(file).name) ||
    (!file.endsWith('.py') && /(?:^|\/)(?:tests?|__tests__)\/[^/]+$/.test(file))
  );
}

function sharedFolders(a: string, b: string): number {
  const folders = new Set(posix.dirname(a).split('/'));
  return posix
    .dirname(b)
    .split('/')
    .filter((folder) => folders.has(folder)).length;
}
