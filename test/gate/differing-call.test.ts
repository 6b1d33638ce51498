import { expect, test } from 'vitest';
import { changedFunctions } from '../../src/gate/evidence/changed-functions.ts';
import { firstDifference } from '../../src/gate/evidence/differing-call.ts';
import { masked } from '../../src/gate/execution/masked-runs.ts';
import { describeDifferingCall } from '../../src/report/differing-call.ts';
import { findEntry, findHeads } from '../../src/runners/javascript/instrumentation/function-heads.ts';
import { createMask } from '../../src/system/masking.ts';

/** `f(1)=2` is a call of `f` that returned 2, and `-` is one that returned nothing plain. */
const calls = (text) =>
  text.split(' ').flatMap((word, position) => {
    const [, id, arg, result] = /^(\w+)\((.*)\)=(.*)$/.exec(word) ?? [];
    return id ? [{ position, id, name: id, args: [arg], hasPlainArgs: !arg.startsWith('<'), result }] : [];
  });

test.each([
  ['the first result that differs', ['f(1)=1 f(2)=5 f(3)=7', 'f(1)=1 f(2)=5 f(3)=7'], 'f(1)=1 f(2)=4 f(3)=6', '2'],
  ['nothing if all results agree', ['f(1)=1', 'f(1)=1'], 'f(1)=1', undefined],
  ['nothing from one run on the new bytes', ['f(1)=2'], 'f(1)=1', undefined],
  ['no result that differs by itself', ['f(1)=8 f(2)=5', 'f(1)=9 f(2)=5'], 'f(1)=7 f(2)=4', '2'],
  ['no call with other arguments', ['f(1)=2', 'f(1)=2'], 'f(3)=1', undefined],
  ['no call of another function', ['f(1)=2', 'f(1)=2'], 'g(1)=1', undefined],
  ['no call at another position', ['- f(1)=2', '- f(1)=2'], 'f(1)=1', undefined],
  ['an object as argument while all has agreed', ['f(1)=1 f(<A>)=2', 'f(1)=1 f(<A>)=2'], 'f(1)=1 f(<A>)=1', '<A>'],
  ['no object that a changed function may have made', ['- f(<A>)=2', '- f(<A>)=2'], '- f(<A>)=1', undefined],
])('the comparison gives %s', (_, onNew, old, arg) => {
  expect(firstDifference({ onNew: onNew.map(calls), onOld: [calls(old)] }, true)?.args[0]).toBe(arg);
});

test('an object is not taken for the same argument when several functions have changed', () => {
  const now = calls('f(<A>)=2');
  expect(firstDifference({ onNew: [now, now], onOld: [calls('f(<A>)=1')] }, false)).toBeUndefined();
});

test.each([
  ['a.py', 'def f(n=1):\n  return n\ndef g():\n  pass', 'def f(n=2):\n  return n\ndef g():\n  pass', ['f']],
  ['a.ts', 'function f() { const g = () => 1; }', 'function f() { const g = () => 2; }', ['g']],
  ['a.js', 'class A { f() { return 1; } }', 'class B { f() {} } class A { f() { return 2; } }', []],
  ['a.js', undefined, 'function f() {}', []],
])('the changed functions of %s, from %j to %j, are %j', (path, before, after, names) => {
  expect(changedFunctions([{ path, before, after }]).map(({ name }) => name)).toEqual(names);
});

test.each([
  ['function f(a, b = g(")")) { return f(a); }', [{ isAsync: false, parameters: undefined }]],
  ['const f = async (a, { b }, c = [1, 2]) => a;', [{ isAsync: true, parameters: ['a', undefined, 'c'] }]],
  ['const f=__name(a=>a,"f");', [{ parameters: ['a'] }]],
  ['class A { f() {} } class B { async f() {} }', [{ namesakes: 0 }, { namesakes: 1, isAsync: true }]],
  ['function* f() {} x = { *f() {} }; f = function* () {}; if (f(1)) {} ff = a ? f : () => {};', []],
])('the heads of f are found in %s', (code, heads) => {
  expect(findHeads(code, 'f')).toMatchObject(heads);
});

test.each([
  ['A(); const b = B;', 'A'],
  ['for (const A of B) {}', 'B'],
  ['const { A } = B;', 'B'],
])('%s is entered at %s', (code, first) => {
  expect(findEntry(code, 0, [code.indexOf('A'), code.indexOf('B')])).toBe(code.indexOf(first));
});

const long = 'ab '.repeat(200);

test.each([
  ['1100', '900', /^f\(1\) returned 1100, was 900$/],
  [
    `"${long}new ${long}"`,
    `"${long}old ${long}"`,
    /returned \.{3}[ab ]+new[ab ]+\.{3}, was \.{3}[ab ]+old[ab ]+\.{3}$/,
  ],
  ['"é\u009b"', '"a  b"', /returned "\\u00e9\\u009b", was "a {2}b"$/],
])('results are short, in ASCII, and cut where they part (%#)', (result, oldResult, line) => {
  expect(describeDifferingCall({ name: 'f', args: ['1'], result, oldResult }, 45)).toMatch(line);
});

test('a call that does not fit is left out', () => {
  expect(describeDifferingCall({ name: 'f', args: [], result: '1', oldResult: '2' }, 3)).toBeUndefined();
});

test('a secret is masked, and a text that may be a piece of one is left out', () => {
  const tests = [{ name: 'a', calls: calls('f("s3cr3t-value")="s3cr3t-value!" f("s3cr3t-value")="s3cr3t-v"') }];
  const run = masked({ ended: 'finished', tests, faults: [] }, createMask([['API_TOKEN', 's3cr3t-value']], []));
  expect(run.tests[0].calls).toMatchObject([{ args: ['"[API_TOKEN]"'], result: '"[API_TOKEN]!"' }]);
});
