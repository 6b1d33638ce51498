import { expect, test } from 'vitest';
import { explainLines, oneLine } from '../../src/runners/shared/output.ts';

const list = (odd) => `[${Array.from({ length: 300 }, (_, n) => (n === 137 ? odd : `item ${n}`)).join(', ')}]`;
const [sold, kept] = [list('sold'), list('kept')];

test.each([
  ['Go', [`got ${sold}, want ${kept}`], /^got .*136, sold.* want .*136, kept/],
  ['Rust', [`  left: ${sold}`, ` right: ${kept}`], /^left: .*136, sold.* right: .*136, kept/],
  ['JUnit', [`expected:<${kept}> but was:<${sold}>`], /^expected:.*136, kept.* but was:.*136, sold/],
])('long values in the words of %s are cut to where they differ', (_, lines, wanted) => {
  expect(oneLine(lines)).toMatch(wanted);
  expect(oneLine(lines).length).toBeLessThan(150);
});

test('so are those on one very long line of free text', () => {
  expect(explainLines('/shop', [`FAIL stock: expected ${kept}, got ${sold}`]).message).toMatch(/136, kept.*136, sold/);
});

test('a long value leaves room for a short one', () => {
  expect(oneLine([`left: ${sold}`, 'right: []'])).toMatch(/^left: \[item 0.* right: \[\]$/);
});

test('short values stay whole', () => {
  expect(oneLine(['got 1100, want 900'])).toBe('got 1100, want 900');
});
