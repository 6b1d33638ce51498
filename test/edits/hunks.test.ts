import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { changedLines, rebase } from '../../src/edits/hunks.ts';

const bytes = (text) => Buffer.from(text, 'latin1');
const anyText = fc.string({ unit: fc.constantFrom('a', 'b\n', 'c\n', 'é\n', '\n'), maxLength: 40, size: 'max' });

it('numbers the changed lines, whatever their line ends', () => {
  expect(changedLines('a\nb\nc\nd', 'a\r\nx\r\ny\r\nc\r\nd\r\n')).toEqual({ removed: [2], added: [2, 3] });
});

it('leaves the same lines on both sides unnumbered', () => {
  const without = (numbers, text) => (text.match(/.+\n?|\n/g) ?? []).filter((_, n) => !numbers.includes(n + 1));
  const property = fc.property(anyText, anyText, (before, after) => {
    const { removed, added } = changedLines(before, after);
    expect(without(removed, before).map((line) => line.trim())).toEqual(
      without(added, after).map((line) => line.trim()),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

describe('a rebase', () => {
  const merge = (...texts) => rebase(...texts.map(bytes))?.toString('latin1');

  it.each([
    ['edits far apart', 'a\r\n\xff\nc', 'x\r\n\xff\nc', 'a\r\n\xff\ny', 'x\r\n\xff\ny'],
    ['edits of neighbouring lines', 'a\nb\n', 'x\nb\n', 'a\ny\n', 'x\ny\n'],
    ['an edit that both made', 'a\nb\nc\n', 'x\nb\nc\n', 'x\nb\ny\n', 'x\nb\ny\n'],
  ])('merges %s', (_, base, changed, current, merged) => expect(merge(base, changed, current)).toBe(merged));

  it.each([
    ['two edits of one line', 'a\n', 'x\n', 'y\n'],
    ['two insertions at one place', 'a\n', 'a\nx\n', 'a\ny\n'],
    ['an insertion into deleted lines', 'a\nb\nc\n', 'c\n', 'a\nx\nb\nc\n'],
    ['a binary file', '\0\na\nb\n', '\0\nx\nb\n', '\0\na\ny\n'],
  ])('gives up on %s', (_, base, changed, current) => expect(merge(base, changed, current)).toBeUndefined());

  it('keeps both of two changes that lines of their own set apart', () => {
    const fence = `\n${Array.from({ length: 90 }, (_, n) => `fence ${n}\n`).join('')}`;
    const property = fc.property(anyText, anyText, anyText, anyText, (top, bottom, newTop, newBottom) => {
      const merged = merge(top + fence + bottom, newTop + fence + bottom, top + fence + newBottom);
      expect(merged).toBe(newTop + fence + newBottom);
    });
    fc.assert(property, { seed: 2, numRuns: 500 });
  });
});
