import { expect, test } from 'vitest';
import { recorder } from '../../src/runners/go/recording/functions.ts';
import { opacityIn } from '../../src/runners/go/recording/marking.ts';
import { readTraces } from '../../src/runners/go/recording/traces.ts';

const entries = ['<module>', 'Sale', 'Tax'].map((name) => ({ name, isOpaque: false, countsAllocations: false }));
const FILES = new Map([['f', { path: 'p', entries }]]);

test.each([
  ['one after the other each have their own', '+A f:0\n-A f:1\n+B\n-B f:2', { A: 'p Sale', B: 'p Tax' }],
  ['side by side each have what either enters', '+A\n+B\n-A f:1\n-B f:2', { A: 'p Sale', B: 'p Sale,p Tax' }],
  ['that wait their turn have nothing of the others', '+A\n-A\n+B\n-B f:2\n+A\n-A f:1', { A: 'p Sale', B: 'p Tax' }],
  ['that never end are out of sight', '+A\n-A f:1\n+B', { A: 'p Sale', B: 'opaque' }],
])('tests %s', (_, log, expected) => {
  const traces = [...readTraces(log, FILES).tests];
  expect(
    Object.fromEntries(traces.map(([name, { marks, isOpaque }]) => [name, isOpaque ? 'opaque' : marks.join()])),
  ).toEqual(expected);
});

const SOURCE = 'package shop\n\nconst rate = 2\n\nfunc (c *Cart) Total() int { return 1 }\n';

test.each([
  ['a body', 'return 1', 'return 2', true],
  ['a constant', '= 2', '= 3', false],
  ['a signature', 'Total()', 'Total(n int)', false],
])('an edit of %s keeps the frame or not', (_, from, to, isKept) => {
  const [before, after] = [SOURCE, SOURCE.replace(from, to)].map((text) => recorder.digestsOf('a.go', text));
  expect(before.bodies.map(([name]) => name)).toEqual(['Cart.Total']);
  expect(before.frame === after.frame).toBe(isKept);
});

test.each([
  ['//go:embed *.go', true],
  ['//go:embed a.txt *', true],
  ['//go:embed static/*.css', false],
])('code beside %s may read the source: %s', (directive, isOpaque) => {
  expect(opacityIn('a.go', `package shop\n\n${directive}\nvar files embed.FS\n`)('')).toBe(isOpaque);
});

test.each([
  'for range 3 { tick() }',
  'for range items[:n] { tick() }',
  'for i := range 3 { tick(i) }',
  'const _64bit = true\ntick()',
])('a file is recorded though the grammar does not know: %s', (code) => {
  const source = `package shop\n\nfunc First() {\n${code}\n}\n\nfunc Second() {}\n`;
  expect(recorder.digestsOf('shop.go', source)?.bodies.map(([name]) => name)).toEqual(['First', 'Second']);
});
