// Reads what a suite's project says of its data. Decisions are made elsewhere, from this alone.

import { existsSync } from 'node:fs';
import { basename, dirname, sep } from 'node:path';
import type { Runner, SourceFile, Suite } from '../runners/runner.ts';
import { reachable } from '../system/collections.ts';
import { readText } from '../system/files.ts';
import { isWithin } from '../system/paths.ts';
import type { Environment } from '../system/process.ts';
import { type DotenvFile, dotenvFilesOf, givenVariables } from '../workspace/variables.ts';
import type { WorkspaceView } from '../workspace/view.ts';
import { type TextFile, withoutComments } from './literals.ts';
import { searchFiles } from './search.ts';

export interface DataProject {
  root: string;
  /** The tool, as in `Suite`. */
  runner: string;
  /** The caller's environment. */
  env: Environment;
  /** The `env` of keepgreen.json. */
  given: Environment;
  dotenvs: DotenvFile[];
  /** The application's settings. */
  settings: TextFile[];
  /** The tests' command, settings and set-up code. */
  setup: TextFile[];
  /** All that lists dependencies, as one text. */
  manifests: string;
  /** These two read every file, so they are asked last. */
  codeHas(pattern: RegExp): boolean;
  testsHave(pattern: RegExp): boolean;
  exists(path: string): boolean;
}

const CODE = /\.([cm]?[jt]sx?|py|go|rs|java|kt|rb|php|exs?|cs|c|cc|cpp|sh)$/;
const MANIFEST =
  /^(package\.json|deno\.jsonc?|pyproject\.toml|setup\.(py|cfg)|Pipfile|requirements.*\.(txt|in)|go\.mod|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?|Gemfile|composer\.json|mix\.exs)$/;
const SETTINGS =
  /(^|\/)((local_)?settings|config|configuration|database|db|session|knexfile|ormconfig|data-?source|(drizzle|mikro-orm|db|database)\.config|application(-\w+)?|schema(?=\.prisma))\.\w+$|(^|\/)(config|settings)\/(default|base|common|dev|development|local|test|testing)\.\w+$/;
const SETTINGS_KIND = /\.([cm]?[jt]s|py|go|rs|rb|php|exs|json|ya?ml|toml|properties|prisma)$/;
const SETUP =
  /(^|\/)(conftest\.py|(pytest|tox)\.ini|(jest|vitest|vite)\.(config|setup)\.\w+|setup-?[tT]ests\.\w+|global[-.]?[sS]etup\.\w+|phpunit\.(dist\.)?xml(\.dist)?|main_test\.go|test_?settings\.py)$|(^|\/)_*(tests?|specs?)_*\/(__init__|setup|env|bootstrap|common\/mod|\w*_?helpers?)\.\w+$/;
const TESTS = /(^|\/)_*(tests?|specs?|testing)_*[/.]|[._-](tests?|spec)\.\w+$|(^|\/)(test_|conftest)[^/]*$/;
const ASIDE = /(^|\/)_*(examples?|samples?|docs?|docs_src|fixtures?|testdata|templates?|vendor|e2e|\.github)_*\//;
/** Cheaper than the patterns above, and true of all that they match. */
const MAY_MATTER =
  /sett|conf|database|db\.|session|knex|source\.|application|schema|setup|\.ini|phpunit|main_test|init__|env\.|bootstrap|mod\.rs|helper/i;
const PACKAGE_NAME = /^[\s{]*"?name"?\s*[:=]\s*"([^"]+)"|^module (\S+)/m;
const MAX_FILES = 60;

/** `replaced` has other text for some files, and `undefined` for those that are to count as absent. */
export function readDataProject(
  { suite, runner }: { suite: Suite; runner: Runner },
  view: WorkspaceView,
  replaced: ReadonlyMap<string, string | undefined> = new Map(),
): DataProject {
  const { root } = suite;
  const read = (path: string): string => (replaced.has(path) ? (replaced.get(path) ?? '') : readText(path));
  const others = [...replaced.keys()].map((path) => ({ path, stamp: '' }));
  const all = [...view.files(view.top).filter(({ path }) => !replaced.has(path)), ...others];
  // A suite that is a plain command may be in any language.
  const isAnyLanguage = !runner.language || suite.hasOtherLanguages;
  const speaks = (path: string): boolean => isAnyLanguage || !CODE.test(path) || runner.code.test(path);
  const isManifest = (name: string): boolean =>
    MANIFEST.test(name) && (isAnyLanguage || runner.manifests.includes(name) || /^(req|Pip)/.test(name));
  const allManifests = all.map(({ path }) => path).filter((path) => isManifest(path.slice(path.lastIndexOf(sep) + 1)));
  const folders = root === view.top ? [root] : foldersUsedBy(root, allManifests, read);
  const nameOf = (path: string): string | undefined => {
    const folder = folders.find((dir) => path.startsWith(dir + sep));
    const name = folder && path.slice(folder.length + 1).replaceAll(sep, '/');
    return name && !ASIDE.test(name) && speaks(path) ? name : undefined;
  };
  const pick = (paths: readonly string[], isWanted: (name: string) => boolean): TextFile[] =>
    paths
      .filter((path) => isWanted(nameOf(path) ?? ''))
      .sort((a, b) => a.length - b.length)
      .slice(0, MAX_FILES)
      .map((path) => ({ path, text: withoutComments(read(path)) }));

  const likely = all.map(({ path }) => path).filter((path) => MAY_MATTER.test(path.slice(view.top.length)));
  const isSettings = (name: string): boolean => SETTINGS.test(name) && SETTINGS_KIND.test(name);
  const isForTests = (name: string): boolean => TESTS.test(name) || /application-test/.test(name);
  const settings = pick(likely, (name) => isSettings(name) && !isForTests(name));
  const own = pick(allManifests, Boolean);
  const above = allManifests.filter((path) => dirname(path) !== root && isWithin(dirname(path), root));
  const scripts = all.filter(
    ({ path }) => path.endsWith('.sh') && `${suite.definition} ${suite.command}`.includes(basename(path)),
  );
  const setup = [
    { path: root, text: `${suite.command}\n${suite.definition}` },
    ...pick(
      scripts.map(({ path }) => path),
      Boolean,
    ),
    ...pick(likely, (name) => SETUP.test(name) || (isSettings(name) && isForTests(name))),
    ...own.flatMap(({ path, text }) => ({
      path,
      text: /^\[tool[.:]pytest[\s\S]*?(?=^\[(?!tool.pytest)|(?![\s\S]))/m.exec(text)?.[0] ?? '',
    })),
  ];
  const below = new Set([...own, ...settings].map(({ path }) => dirname(path)).filter((dir) => dir !== root));
  const dotenvs = [
    ...dotenvFilesOf(root, view.top, read),
    ...[...below].flatMap((dir) => dotenvFilesOf(dir, dir, read)),
  ];

  let code: SourceFile[] | undefined;
  const codeFiles = (): SourceFile[] => {
    code ??= all.filter(({ path }) => CODE.test(path) && nameOf(path));
    return code;
  };
  const isIn = (files: readonly TextFile[], pattern: RegExp): boolean => files.some(({ text }) => pattern.test(text));
  const testFiles = (): SourceFile[] => codeFiles().filter(({ path }) => TESTS.test(nameOf(path) ?? ''));
  return {
    root,
    runner: suite.runner,
    env: view.env,
    given: givenVariables(view, root),
    dotenvs: [...new Map(dotenvs.map((file) => [file.path, file])).values()],
    settings,
    setup,
    manifests: [...own.map(({ text }) => text), ...above.map(read)].join('\n'),
    codeHas: (pattern) => isIn([...setup, ...settings], pattern) || searchFiles(codeFiles(), pattern, read),
    testsHave: (pattern) => isIn(setup, pattern) || searchFiles(testFiles(), pattern, read),
    exists: existsSync,
  };
}

/** `root`, and the packages of the repository that it depends on. */
function foldersUsedBy(root: string, manifests: readonly string[], read: (path: string) => string): string[] {
  const packages = manifests.map((path) => {
    const text = read(path);
    const [, quoted, module] = PACKAGE_NAME.exec(text) ?? [];
    return { dir: dirname(path), text, name: quoted ?? module };
  });
  const beside = packages.filter(({ dir }) => !isWithin(dir, root));
  const usedBy = (user: string): string[] => {
    const words = new Set(packages.flatMap(({ dir, text }) => (dir === user && text.match(/[\w@./-]+/g)) || []));
    return beside.filter(({ name }) => name && words.has(name)).map(({ dir }) => dir);
  };
  return [...reachable([root], usedBy)];
}
