import { expect, test } from 'vitest';
import { introducedIn } from '../../src/checks/changes/comparison.ts';
import { LineMap } from '../../src/checks/changes/line-map.ts';
import { loosenedSettings } from '../../src/checks/changes/loosened-settings.ts';
import { newSuppressions } from '../../src/checks/changes/suppressions.ts';
import { placedDiagnostics } from '../../src/checks/output.ts';
import { createProject } from '../support/project.ts';

/** Trees are written as `{ file: 'line|line' }`. Each `bad` in a line is a diagnostic, which names the word after it. */
function blamed(before, after, baseline = {}) {
  const reportOn = (tree) => ({
    diagnostics: Object.entries(tree).flatMap(([file, text]) =>
      text.split('|').flatMap((line, index) =>
        [...line.matchAll(/bad ?(\w*)/g)].map(([, name]) => ({
          file,
          line: index + 1,
          code: 'E1',
          message: `wrong ${name}`,
        })),
      ),
    ),
  });
  const textOf = (tree, path) => tree[path]?.replaceAll('|', '\n');
  const files = Object.keys({ ...before, ...after })
    .map((path) => ({ path, before: textOf(before, path), after: textOf(after, path) }))
    .filter((file) => file.before !== file.after);
  const introduced = introducedIn(reportOn(after), { ...reportOn(before), ...baseline }, new LineMap(files));
  return introduced.map(({ file, line }) => `${file}:${line}`);
}

test.each([
  ['a line that moved down', { a: 'bad|x' }, { a: 'y|bad|x' }, []],
  ['one more of the same', { a: 'x|bad' }, { a: 'bad|x|bad' }, ['a:1']],
  ['one more on the same line', { a: 'bad;' }, { a: 'bad; bad;' }, ['a:1']],
  ['one mended and its like added elsewhere', { a: 'p = bad|x|y' }, { a: 'p = 1|x|y|q = bad' }, ['a:4']],
  ['an edit on the line of an old one', { a: 'x|bad, 1' }, { a: 'x|bad,|2' }, []],
  ['a name changed on the line of an old one', { a: 'bad one' }, { a: 'bad two' }, []],
  ['code moved to another file', { a: 'x|f(bad)', b: 'y' }, { a: 'x', b: 'y|  f(bad)' }, []],
  ['a file renamed and edited', { a: 'x|y|bad, 1' }, { b: 'x|y|bad, 2' }, []],
  ['a file copied', { a: 'bad' }, { a: 'bad', b: 'bad' }, ['b:1']],
])('%s', (_, before, after, expected) => {
  expect(blamed(before, after)).toEqual(expected);
});

test('errors that a syntax error had hidden are blamed only on edited lines', () => {
  expect(blamed({ a: 'bad|x|(' }, { a: 'bad|x|bad 2' }, { diagnostics: [], isPartial: true })).toEqual(['a:3']);
});

test('an old error whose message names a changed type is still the old one', () => {
  const report = (message) => ({ diagnostics: [{ file: 'a', line: 1, code: 'E1', message }] });
  expect(introducedIn(report('no x in { a, b }'), report('no x in { a }'), new LineMap([]))).toEqual([]);
});

test.each([
  ['a.ts', 'x', '// @ts-expect-error\nx', ['@ts-expect-error']],
  ['a.js', 'x', 'x // eslint-disable-line no-undef', ['eslint-disable-line']],
  ['a.py', 'x', 'x  # type: ignore[misc]\r\ny  # noqa', ['type: ignore', 'noqa']],
  ['a.go', 'x', 'x //nolint:errcheck', ['nolint']],
  ['a.rs', 'x', '#[allow(dead_code)]\nx', ['allow(dead_code)']],
  ['a.py', 'f(1)  # noqa', '\nf(2)  # noqa', []],
  ['a.ts', 'x', "const word = '@ts-ignore'", []],
  ['a.md', 'x', '// @ts-ignore', []],
])('suppressions in %s from %j to %j', (path, before, after, expected) => {
  expect(newSuppressions([{ path, before, after }]).map(({ marker }) => marker)).toEqual(expected);
});

const options = (compilerOptions) => JSON.stringify({ compilerOptions });
test.each([
  ['tsconfig.json', options({ strict: true }), options({}), ['strict true removed']],
  ['tsconfig.json', options({}), options({ noImplicitAny: false, sourceMap: false }), ['noImplicitAny false']],
  ['tsconfig.json', options({ skipLibCheck: true }), options({ strict: true }), []],
  ['tsconfig.json', '{}', '{"exclude":["src/a.ts"]}', ['exclude src/a.ts']],
  ['eslint.config.js', "{ eqeqeq: 'error' }", "{ eqeqeq: 'warn' }", ['rules.eqeqeq warn']],
  ['eslint.config.js', "{ eqeqeq: 'off' }", "{ eqeqeq: 'error', ignores: ['a'] }", ['ignores a']],
  ['.eslintignore', 'a\n', 'a\nb\n', ['ignore b']],
  ['biome.json', '{}', '{"linter":{"enabled":false}}', ['linter.enabled false']],
  [
    'pyproject.toml',
    '[tool.mypy]\n',
    '[tool.mypy]\nignore_errors = true\nwarn_unused_ignores = true',
    ['mypy.ignore_errors true'],
  ],
  [
    'pyproject.toml',
    '[tool.ruff.lint]\nselect = ["E", "F"]',
    '[tool.ruff.lint]\nselect = ["E"]',
    ['ruff.lint.select F removed'],
  ],
  ['pyproject.toml', '', '[tool.black]\nexclude = "a"', []],
  [
    'mypy.ini',
    '[mypy]\ndisallow_any_expr = True\n',
    '[mypy]\ndisallow_any_expr = False\n',
    ['mypy.disallow_any_expr False'],
  ],
  ['pyrightconfig.json', '{"typeCheckingMode":"strict"}', '{"typeCheckingMode":"basic"}', ['typeCheckingMode basic']],
  ['.golangci.yml', 'linters: {}', 'linters:\n  disable: [errcheck]', ['linters.disable errcheck']],
  ['Cargo.toml', '[lints.clippy]\nall = "deny"', '[lints.clippy]\nall = "allow"', ['lints.clippy.all allow']],
])('settings in %s from %j to %j', (path, before, after, expected) => {
  expect(loosenedSettings([{ path, before, after }]).map(({ setting }) => setting)).toEqual(expected);
});

test.each([
  ['é a.js:3:4: wrong'],
  ['é a.js(3,4): wrong'],
  ['é a.js: line 3, col 4, wrong'],
  ['é a.js\n  3:4  wrong'],
  ['wrong\n --> é a.js:3:4'],
])('the place in %j is read, and a time of day is not', (text) => {
  const { root, path } = createProject({ 'é a.js': '' });
  expect(placedDiagnostics(`at 12:30 it began\n${text}`.split('\n'), root)).toEqual([
    { file: path('é a.js'), line: 3, message: 'wrong' },
  ]);
});
