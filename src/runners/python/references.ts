import { readSource } from './source.ts';

/** What one file says about other modules. */
export interface References {
  /** Dotted names. Leading dots make one relative, and a last part of `*` stands for all of a package. */
  names: string[];
  /** It may load or read any file. */
  opaque: boolean;
  /** It collects tests from files of its own choosing. */
  collects: boolean;
}

const FROM_IMPORT = /(?:^|[;:])\s*from\b\s*([\p{ID_Continue}. ]+?)\s*\bimport\b([^;]*)/gu;
const PLAIN_IMPORT = /(?:^|[;:])\s*import\s([^;]*)/g;
/** As in `mock.patch("shop.price.tax")` or `"shop.app:create"`. */
const DOTTED = /^(\w+(?:\.\w+)+|\w+(?=:))(?::[\w.()]+)?$/;
const COLLECTS = /\b(pytest_collect_file|pytest_collect_directory|load_tests)\b/;

const LOADS_CODE = [
  String.raw`import_module|__import__|spec_from_\w+|find_spec|\w+FileLoader|load_source|runpy|pkgutil|pkg_resources|entry_points`,
  String.raw`pydoc|doctest|lazy_loader|import_string|autodiscover\w*|stevedore|django|alembic|hydra|pytester|testdir`,
];
const STARTS_PROGRAMS = [
  String.raw`subprocess|create_subprocess_\w+|popen|spawn\w*|exec[lv]p?e?|pexpect|plumbum|sh|script_runner`,
];
const READS_DISK = [
  String.raw`read_text|read_bytes|r?glob|iglob|iterdir|listdir|scandir|copytree|getsource\w*|__file__|__path__`,
];
const OPAQUE_WORD = new RegExp(String.raw`\b(${[...LOADS_CODE, ...STARTS_PROGRAMS, ...READS_DISK].join('|')})\b`);
const OPAQUE_CALL = /(?<!\.)\b(exec|eval)\s*\(|\b(open|system|walk)\s*\(|\bimportlib[. ]+(import )?resources/;

export function referencesOf(text: string): References {
  const { statements, strings } = readSource(text);
  const lines = statements.map(({ code }) => code);
  const fields = strings
    .filter(({ formatted }) => formatted)
    .flatMap((literal) => literal.text.match(/\{.*\}/gs) ?? []);
  const code = [...lines, ...fields].join('\n');
  const texts = strings.map((literal) => literal.text);
  // These take the name of a module that has no dot in it.
  const mentions = /\b(pytest_plugins|importorskip)\b/.test(code) ? texts.filter((name) => /^\w+$/.test(name)) : [];
  const names = [
    ...lines.filter((line) => line.includes('import')).flatMap(importsOf),
    ...texts.flatMap((name) => DOTTED.exec(name)?.[1] ?? []),
    ...mentions,
  ];
  return {
    names: [...new Set(names)],
    opaque: OPAQUE_WORD.test(code) || OPAQUE_CALL.test(code),
    collects: COLLECTS.test(code),
  };
}

function importsOf(line: string): string[] {
  const plain = [...line.matchAll(PLAIN_IMPORT)].flatMap(([, list = '']) => namesIn(list));
  const members = [...line.matchAll(FROM_IMPORT)].flatMap(([, spaced = '', list = '']) => {
    const module = spaced.replaceAll(' ', '');
    return namesIn(list).map((name) => (module.endsWith('.') ? `${module}${name}` : `${module}.${name}`));
  });
  return [...plain, ...members];
}

function namesIn(list: string): string[] {
  return list.split(',').flatMap((entry) => /[\p{ID_Continue}.*]+/u.exec(entry)?.[0] ?? []);
}
