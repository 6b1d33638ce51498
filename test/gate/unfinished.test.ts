import { expect, test } from 'vitest';
import { nameChangesOf } from '../../src/gate/steps/names.ts';
import { searchIn } from '../../src/gate/steps/search.ts';
import { unfinishedBy } from '../../src/gate/steps/unfinished.ts';
import { language as go } from '../../src/runners/go/language.ts';
import { language as javascript } from '../../src/runners/javascript/language.ts';
import { outline } from '../../src/runners/javascript/outline.ts';
import { language as python } from '../../src/runners/python/language.ts';

const FILES = {
  python: [python, '/p/a.py', 'import os\n\ndef area(w, h):\n    return w * h\n'],
  javascript: [javascript, '/p/a.js', 'export function area(w, h) {\n  return w * h;\n}\n'],
  typescript: [javascript, '/p/a.ts', 'class A {\n  scale(by: number): Size {\n    return { width: 1 };\n  }\n}\n'],
  go: [go, '/p/a.go', 'package a\n\nimport (\n\t"os"\n)\n\nfunc area(r Rect) int {\n\treturn r.w * r.h\n}\n'],
};

test.each([
  ['python', 'area', 'size', 'test', "AttributeError: module 'a' has no attribute 'area'", 'names'],
  ['python', 'area', 'size', 'test', 'assert 500 == 200', 'names'],
  ['python', 'area(w, h):\n    return w *', 'size(w, h):\n    return w +', 'test', 'assert 9 == 20', undefined],
  ['python', 'w * h', 'math.prod([w, h])', 'test', "NameError: name 'math' is not defined", 'names'],
  ['python', 'w, h', 'w, h, unit', 'test', "TypeError: area() missing 1 required positional argument: 'unit'", 'names'],
  ['python', 'w * h', 'w * h * self.scale', 'test', 'OperationalError: no such column: shape.scale', 'names'],
  ['python', 'w, h', 'w, *, h', 'test', 'TypeError: area() takes 1 positional argument but 2 were given', 'names'],
  ['python', 'def', 'async def', 'test', "AttributeError: 'coroutine' object has no attribute 'real'", 'names'],
  ['python', 'w * h', 'w * h, w, h', 'test', 'ValueError: too many values to unpack (expected 2)', 'names'],
  ['python', 'w * h', 'divmod(w, h)', 'test', 'ValueError: too many values to unpack (expected 2)', undefined],
  ['python', 'w * h', 'os.find(w).h', 'test', "AttributeError: 'NoneType' object has no attribute 'h'", undefined],
  ['python', 'w * h', 'scaled(w) * h', 'test', "assert '20' in ''", 'names'],
  ['python', 'w * h', 'math.prod([w, h])', 'test', 'assert 500 == 200', 'names'],
  ['python', 'w * h', 'max(w, h)', 'test', 'assert 5 == 20', undefined],
  ['python', 'w * h', 'os.getpid()', 'test', 'assert 5 == 20', undefined],
  ['python', 'w * h', 'w.bit_length()', 'test', 'assert 3 == 20', undefined],
  ['python', 'w * h', 'sum(side.real for side in (w, h))', 'test', 'assert 9 == 20', undefined],
  ['python', 'w * h\n', 'half(w)\n\ndef half(w):\n    return w / 2\n', 'test', 'assert 2 == 20', undefined],
  ['javascript', 'w * h', 'scaled(w) * h', 'test', 'expected 200, got 500', 'names'],
  ['javascript', 'w * h', 'Math.max(w, parseInt(h))', 'test', 'expected 20, got 5', undefined],
  ['javascript', 'w * h', '[w, h].map((side) => side.valueOf())[0]', 'test', 'expected 20, got 4', undefined],
  ['typescript', '{ width: 1 }', 'this.other()', 'test', 'expected 20, got 5', 'names'],
  ['python', 'w * h', 'w * w', 'test', 'assert 16 == 20', undefined],
  ['python', 'w * h', 'w * ] x', 'build', 'SyntaxError: unmatched', undefined],
  ['python', 'area', 'size', 'hang', undefined, undefined],
  ['javascript', 'w, h', 'unit, w, h', 'test', 'expected 20, got NaN', 'names'],
  ['javascript', 'w, h', '{ w, h }', 'test', 'expected 20, got NaN', 'names'],
  ['javascript', 'function', 'async function', 'test', 'expected 20, got NaN', 'names'],
  ['javascript', 'return w', 'w', 'test', 'expected 20, got undefined', undefined],
  ['typescript', 'width: 1', 'breadth: 1', 'test', 'expected 20, got NaN', 'names'],
  ['typescript', 'width: 1', 'width: Number(input)', 'test', 'expected 20, got NaN', undefined],
  ['typescript', 'by: number', 'by: number, to: Unit', 'test', 'Cannot read properties of undefined', 'names'],
  ['javascript', 'w * h', 'w * h.length', 'test', 'expected 20, got NaN', undefined],
  ['javascript', 'w * h', 'w + h', 'test', 'Snapshot mismatched: - 20 + 9', 'snapshot-test'],
  ['go', 'package a\n', 'package a\nimport "math"\n', 'build', '"math" imported and not used', 'names'],
  ['go', '"os"', '"os"\n\t"math"', 'build', '"math" imported and not used', 'names'],
  ['go', '\t"os"\n', '', 'build', 'undefined: os', 'names'],
  ['go', '"os"', '"shop/units"', 'build', 'no required module provides package shop/units', 'names'],
  ['go', '* r.h', '* r.h, nil', 'build', 'too many return values', 'names'],
  ['go', 'r Rect', 'r *Rect', 'build', 'cannot use r (variable of type Rect) as *Rect', 'names'],
  ['go', '* r.h', '&& r.h', 'build', 'operator && not defined on r.w', undefined],
  ['go', 'r.h\n}', 'r.height', 'build', 'syntax error: unexpected EOF', undefined],
])('%s: from %j to %j, a %s failure "%s" leaves %s', (name, from, to, kind, message, left) => {
  const [language, path, before] = FILES[name];
  const workLeft = workLeftBy({ path, before, after: before.replace(from, to) }, language);
  expect(workLeft([failureIn(path, message, kind)])[0]?.left).toBe(left);
});

test.each([
  ['a call', 'w * h', 'scaled(w) * h', true],
  ['a call over several lines', 'w * h', 'scaled(\n        w,\n        h,\n    )', true],
  ['a condition, under a comment', '    return', '    # Tiny.\n    if scaled(w):\n        return 0\n    return', true],
  ['a call beside another new statement', 'return w * h', 'w = scaled(w)\n    return w + h', false],
  [
    'a call, and a line deleted elsewhere',
    /import os\n|w \* h/g,
    (old) => (old.endsWith('h') ? 'scaled(w)' : ''),
    false,
  ],
])(
  'after %s, a failure beside that of a missing name is unfinished only if nothing else changed',
  (_, from, to, isUnfinished) => {
    const [language, path, before] = FILES.python;
    const messages = ["NameError: name 'scaled' is not defined", 'assert 500 == 200'];
    const workLeft = workLeftBy({ path, before, after: before.replace(from, to) }, language);
    const unfinished = workLeft(messages.map((message) => failureIn(path, message)));
    expect(unfinished.map(({ message }) => message)).toEqual(isUnfinished ? messages : messages.slice(0, 1));
  },
);

const PANEL = 'export const use = (shown) => {\n  return { shown, width: 10 };\n};\n';
const SERVICE =
  "import * as repo from './repo.js';\nimport lib from 'lib';\nexport const find = (id) => repo.get(id);\n";
const VIEW = 'from shop.api import Api\nimport os\n\ndef view():\n    api = Api()\n    return api.get()\n';
const CLASS = 'class User:\n    def __init__(self, a):\n        self.name = a\n';

test.each([
  ['a renamed key', '/p/a.js', PANEL, 'shown,', 'visible: shown,', 'x.shown', 'names'],
  ['a key and its variable, renamed', '/p/a.ts', PANEL, /shown/g, 'visible', 'const { shown } = use()', 'names'],
  ['a renamed key that nothing uses', '/p/a.js', PANEL, 'width', 'height', 'x.shown', undefined],
  [
    'a renamed key beside a new number',
    '/p/a.js',
    PANEL,
    /shown,|10/g,
    (old) => (old === '10' ? 11 : 'on: shown,'),
    'x.shown',
    undefined,
  ],
  [
    'the wrong one of two fields',
    '/p/a.py',
    `${CLASS}        self.title = 0\n`,
    'self.name',
    'self.title',
    'u.name',
    undefined,
  ],
  ["a library's other keyword", '/p/a.py', 'x = timedelta(days=n)\n', 'days', 'hours', 'd.days', undefined],
  ['an async namesake', '/p/a.js', 'class A { run() {} }\n', /$/, 'class B { async run() {} }', '', undefined],
  ['a key that is dropped', '/p/a.js', PANEL, 'shown, ', '', 'x.shown', undefined],
  [
    'a renamed key of a dict',
    '/p/a.py',
    'def a(n):\n    return {"total": n}\n',
    'total',
    'sum',
    'a(1)["total"]',
    'names',
  ],
  ['a renamed attribute', '/p/a.py', CLASS, 'self.name', 'self.title', 'u.name', 'names'],
  [
    'a renamed JSON field',
    '/p/a.go',
    'package a\ntype U struct {\n\tN int `json:"n"`\n}\n',
    '"n"',
    '"count"',
    'm["n"]',
    'names',
  ],
  ['a function made async', '/p/a.js', PANEL, '(shown) =>', 'async (shown) =>', '', 'names'],
  [
    'async and a new number',
    '/p/a.js',
    PANEL,
    /\(shown\)|10/g,
    (old) => (old === '10' ? 11 : `async ${old}`),
    '',
    undefined,
  ],
  ["a call of a module's unwritten function", '/p/a.js', SERVICE, 'repo.get', 'repo.byId', '', 'names'],
  ['a call of one that it has', '/p/a.js', SERVICE, 'repo.get', 'repo.byId', 'export function byId() {}', undefined],
  ["a call of a library's method", '/p/a.js', SERVICE, 'repo.get', 'lib.byId', '', undefined],
  ['a call of a built-in method', '/p/a.js', SERVICE, 'repo.get', 'repo.toString', '', undefined],
  ["a call of an instance's unwritten method", '/p/shop/a.py', VIEW, 'api.get', 'api.fetch', '', 'names'],
  ['a call into the standard library', '/p/shop/a.py', VIEW, 'api.get', 'os.getpid', '', undefined],
])('whatever the failure says, %s leaves what the trees show', (_, path, before, from, to, other, left) => {
  const language = { py: python, go }[path.split('.')[1]] ?? javascript;
  const workLeft = workLeftBy({ path, before, after: before.replace(from, to) }, language, { '/p/other': other });
  expect(workLeft([failureIn(path, 'expected 200, got 500')])[0]?.left).toBe(left);
});

test.each([
  ['a.js', "return 'Log in';", 'Log', 'Sign', "equal(a(), 'Log in')", "expected 'Log in', got 'Sign in'", true],
  ['a.tsx', 'return <b>\n Log in\n</b>;', 'Log', 'Sign', 'getByText(/log in/i)', 'Unable to find an element', true],
  ['a.js', "return 'Log in';", 'Log', 'Sign', 'logIn()', 'Unable to find the text: Log in', true],
  ['a.js', 'return `Hello, $` + n;', 'Hello', 'Hi', "ok(a().includes('Hello, $5'))", 'expected false to be true', true],
  ['a.js', "throw Error('The name must be set');", 'be set', 'exist', "throws(a, 'must be')", 'did not match', true],
  ['a.js', "return 'paid';", 'paid', 'settled', "equal(a(), 'paid')", "expected 'paid', got 'settled'", true],
  ['a.html', '<p>Welcome back {{ name }}</p>', 'back', 'home', "has(page, 'Welcome back')", 'not in response', true],
  ['en.json', '{ "pay": "Pay now" }', 'now', 'today', "has(page, 'Pay now')", 'not in response', true],
  ['en.yml', 'pay: Pay now', 'now', 'today', "has(page, 'Pay now')", 'not in response', true],
  ['a.js', "return 'Log in';", 'Log', 'Sign', 'equal(a().length, 6)', 'expected 6, got 7', false],
  ['a.js', "return s.split(',');", ',', ';', "equal(a('a,b'), 2)", 'expected 2, got 1', false],
  ['a.js', "return s === 'Paid';", 'Paid', 'Payed', "ok(a('Paid'))", 'expected false to be true', false],
  ['a.js', "return s['paid'];", 'paid', 'payed', "ok(a('paid'))", "no key 'payed' in 'paid'", false],
  ['a.js', "return s.get('paid');", 'paid', 'payed', "equal(a('paid'), 1)", 'expected 1, got 0', false],
  [
    'a.js',
    "return s ? 'Yes' : 'No';",
    "'Yes' : 'No'",
    "'No' : 'Yes'",
    "equal(a(1), 'Yes')",
    'expected Yes, got No',
    false,
  ],
])(
  'in %s, after %j has %j as %j, a test with %s that says "%s" waits for the text: %s',
  (name, code, from, to, body, message, waits) => {
    const before = /\.[jt]sx?$/.test(name) ? `function a(s) {\n  ${code}\n}\n` : `${code}\n`;
    const others = { '/p/a.test.js': `it('Log in', () => {\n  ${body};\n});\n` };
    const workLeft = workLeftBy({ path: `/p/${name}`, before, after: before.replace(from, to) }, javascript, others);
    const [found] = workLeft([{ ...failureIn('/p/a.test.js', message), line: 2 }]);
    expect(found?.left).toBe(waits ? 'text' : undefined);
    expect(found?.expected.places.map(({ line }) => line) ?? []).toEqual(waits && body !== 'logIn()' ? [2] : []);
  },
);

test.each([
  ['nowhere else', '', ['/p/a.test.js', '/p/b.test.js']],
  ['in another place too', "title = 'Log in';", ['/p/a.test.js']],
])('where the product has a rewritten text %s, these tests are named', (_, code, files) => {
  const spec = "it('shows it', () => {\n  find('Log in');\n});\n";
  const change = { path: '/p/a.js', before: "label = 'Log in';", after: "label = 'Sign in';" };
  const workLeft = workLeftBy(change, javascript, { '/p/a.test.js': spec, '/p/b.test.js': spec, '/p/b.js': code });
  const [{ expected }] = workLeft([{ ...failureIn('/p/a.test.js', 'not found'), line: 2 }]);
  expect(expected.places.map(({ file }) => file)).toEqual(files);
});

test('a project that lies in a folder named e2e still has a product', () => {
  const spec = "it('shows it', () => {\n  find('Log in');\n});\n";
  const change = { path: '/e2e/p/a.js', before: "label = 'Log in';", after: "label = 'Sign in';" };
  const others = { '/e2e/p/a.test.js': spec, '/e2e/p/b.test.js': spec, '/e2e/p/b.js': "title = 'Log in';" };
  const workLeft = workLeftBy(change, javascript, others, '/e2e/p');
  const [{ expected }] = workLeft([{ ...failureIn('/e2e/p/a.test.js', 'not found'), line: 2 }]);
  expect(expected.places.map(({ file }) => file)).toEqual(['/e2e/p/a.test.js']);
});

const PAGE = 'function A() {\n  return (\n    <div>\n      <p>Hi</p>\n    </div>\n  );\n}\n';

test.each([
  ['a block', ...FILES.javascript.slice(1), '  return', '  if (w > 0) {\n  return', true],
  ['a try', ...FILES.javascript.slice(1), '  return', '  try {\n  return', true],
  ['a callback', ...FILES.javascript.slice(1), '  return', '  return cached(() => {\n  return', true],
  ['a tag', '/p/a.tsx', PAGE, '      <p>', '      <Card onClick={() => go()}>\n      <p>', true],
  ['a fragment', '/p/a.jsx', PAGE, '    <div>', '    <>\n    <div>', true],
  ['a try in Python', ...FILES.python.slice(1), '    return', '    try:\n        return', true],
  ['a block in Go', ...FILES.go.slice(1), '\treturn', '\tif r.w > 0 {\n\treturn', true],
  ['a bracket within a line', ...FILES.javascript.slice(1), 'w * h', '(w * h', false],
  ['a block with another error', ...FILES.javascript.slice(1), '  return', '  if (w > ) {\n  return', false],
  ['a lost brace', ...FILES.javascript.slice(1), '}', '', false],
])('%s that does not parse waits for its end: %#', (_, path, before, from, to, waits) => {
  const workLeft = workLeftBy({ path, before, after: before.replace(from, to) }, javascript);
  expect(workLeft([failureIn(path, 'SyntaxError: Unexpected token', 'build')])[0]?.left).toBe(
    waits ? 'open-block' : undefined,
  );
});

function workLeftBy(file, language, others = {}, top = '/p') {
  const texts = { ...others, [file.path]: file.after };
  const view = { top, files: () => Object.keys(texts).map((path) => ({ path })), read: (path) => texts[path] };
  return unfinishedBy({
    files: [file],
    language,
    outline,
    search: searchIn(view, /./),
    nameChanges: () => nameChangesOf([file]),
  });
}

function failureIn(path, message, kind = 'test') {
  return { kind, message, unit: 'u', file: path, origins: [{ file: path, line: 1 }] };
}
