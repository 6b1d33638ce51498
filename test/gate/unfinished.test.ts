import { expect, test } from 'vitest';
import { unfinishedBy } from '../../src/gate/steps/unfinished.ts';
import { language as go } from '../../src/runners/go/language.ts';
import { language as javascript } from '../../src/runners/javascript/language.ts';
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
  ['typescript', '{ width: 1 }', 'this.other()', 'test', 'expected 20, got 5', undefined],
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
  // The parser does not know this loop, but the compiler does.
  ['go', '\treturn', '\tfor range r.n {\n\t}\n\treturn', 'build', 'r.n undefined', 'names'],
  ['go', 'r Rect', 'r *Rect', 'build', 'cannot use r (variable of type Rect) as *Rect', 'names'],
  ['go', '* r.h', '&& r.h', 'build', 'operator && not defined on r.w', undefined],
  ['go', 'r.h\n}', 'r.height', 'build', 'syntax error: unexpected EOF', undefined],
])('%s: from %j to %j, a %s failure "%s" leaves %s', (name, from, to, kind, message, left) => {
  const [language, path, before] = FILES[name];
  const workLeft = unfinishedBy([{ path, before, after: before.replace(from, to) }], language);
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
    const workLeft = unfinishedBy([{ path, before, after: before.replace(from, to) }], language);
    const unfinished = workLeft(messages.map((message) => failureIn(path, message)));
    expect(unfinished.map(({ message }) => message)).toEqual(isUnfinished ? messages : messages.slice(0, 1));
  },
);

function failureIn(path, message, kind = 'test') {
  return { kind, message, unit: 'u', file: path, origins: [{ file: path, line: 1 }] };
}
