import { basename, join } from 'node:path';
import picomatch from 'picomatch';
import { valuesOf } from '../../commands/options.ts';
import { ancestors } from '../../system/paths.ts';
import type { ProjectView } from '../runner.ts';
import { iniSection, readPyproject, type Table, tomlTable } from './manifest.ts';
import type { Recipe } from './recipe.ts';

/** What can be known about the collection of tests without starting Python. */
export interface Settings {
  /** The folder of the pytest configuration that applies. */
  dir?: string;
  /** The options that say which tests run, and how. */
  text: string;
  /** Every word of the configuration. Some of them name modules. */
  words: string[];
  isTestFile(path: string): boolean;
  isTestName(name: string): boolean;
  /** Whether a text file is collected as a doctest. */
  isDoctestFile(path: string): boolean;
  doctestModules: boolean;
  /** False when tests may lie in files that `isTestFile` does not know, or depend on any module. */
  predictable: boolean;
}

const DEFINING = ['addopts', 'testpaths', 'norecursedirs', 'python_files', 'python_classes', 'python_functions'];
const UNPREDICTABLE =
  /^(-c|--config-file|--pyargs|--doctest-(modules|glob|plus|rst)|--nb|--ds\b|@)|python_files|DJANGO_SETTINGS/i;
const PYTEST_FILES = ['test_*.py', '*_test.py'];
const UNITTEST_FILES = ['test*.py'];

export function readSettings(root: string, recipe: Recipe | undefined, view: ProjectView): Settings {
  const found = ancestors(root, view.top).map((dir) => ({ dir, options: optionsIn(dir, view) }));
  const { dir, options = {} } = found.find(({ options }) => options) ?? {};
  const env = { ...view.env, ...recipe?.env };
  const args = [...wordsOf(options.addopts), ...wordsOf(env.PYTEST_ADDOPTS), ...(recipe?.args ?? [])];
  const maybeUnittest = recipe ? recipe.tool !== 'pytest' : dir === undefined;
  const files = [...wordsOf(options.python_files ?? PYTEST_FILES), ...(maybeUnittest ? UNITTEST_FILES : [])];
  const named = [...args, ...wordsOf(options.testpaths)].flatMap((word) => /^[^-][^:]*\.py(?=::|$)/.exec(word) ?? []);
  const matchesFile = picomatch([...files, ...named].map((glob) => basename(glob)));
  const prefixes = wordsOf(options.python_functions ?? 'test');
  const matchesDoctest = picomatch(['test*.txt', ...valuesOf(args, /^--doctest-glob$/)]);
  return {
    dir,
    text: DEFINING.flatMap((key) => (key in options ? `${key} = ${wordsOf(options[key]).join(' ')}` : [])).join('\n'),
    words: [...Object.values(options).flatMap(wordsOf), ...args, ...(env.PYTEST_PLUGINS?.split(',') ?? [])],
    isTestFile: (path) => path.endsWith('.py') && matchesFile(basename(path)),
    isTestName: picomatch(prefixes.map((prefix) => (/[*?[]/.test(prefix) ? prefix : `${prefix}*`))),
    isDoctestFile: (path) => matchesDoctest(basename(path)),
    doctestModules: args.includes('--doctest-modules'),
    predictable:
      !args.some((arg) => UNPREDICTABLE.test(arg)) &&
      !(recipe?.tool === 'unittest' && recipe.args.some((arg) => /^(-p|--pattern)|\w\.\w|\*/.test(arg))) &&
      recipe?.tool !== 'django' &&
      !files.some((glob) => glob.includes('/')) &&
      !('DJANGO_SETTINGS_MODULE' in options || env.DJANGO_SETTINGS_MODULE),
  };
}

/** The files in pytest's own order of precedence. */
function optionsIn(dir: string, view: ProjectView): Table | undefined {
  const read = (name: string): string | undefined => view.read(join(dir, name));
  const toml = read('pytest.toml') ?? read('.pytest.toml');
  if (toml !== undefined) return tomlTable(toml, 'pytest') ?? {};
  const ini = read('pytest.ini') ?? read('.pytest.ini');
  if (ini !== undefined) return iniSection(ini, 'pytest') ?? {};
  const pytest = readPyproject(dir, view).tool?.pytest;
  return (
    pytest?.ini_options ??
    pytest ??
    iniSection(read('tox.ini'), 'pytest') ??
    iniSection(read('setup.cfg'), 'tool:pytest')
  );
}

function wordsOf(value: unknown): string[] {
  if (Array.isArray(value)) return value.map(String);
  const words = typeof value === 'string' ? (value.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []) : [];
  return words.map((word) => word.replace(/(["'])(.*?)\1/g, '$2')).filter(Boolean);
}
