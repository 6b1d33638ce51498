import { expect, it } from 'vitest';
import { describeMagnitude, isLargeRewrite, measure } from '../../src/edits/magnitude.ts';

const rows = (count, word = 'a') => Array.from({ length: count }, (_, n) => `${word} ${n}\n`);
const file = (...parts) => Buffer.from(parts.flat().join(''));

it.each([
  ['353 lines (was 351, +2)', file(rows(351)), file(rows(353))],
  ['296 lines (was 351, -55)', file(rows(351)), file(rows(296))],
  ['50 lines', undefined, file(rows(50))],
  ['351 lines', file(rows(351)), file(rows(351, 'b'))],
  ['0 lines (was 351)', file(rows(351)), file()],
  ['deleted (was 351 lines)', file(rows(351)), undefined],
  ['deleted (was 1 line)', file('a'), undefined],
  ['1 line (was 2, -1)', file('a\r\nb'), file('a\n')],
])('says: %s', (text, before, after) => expect(describeMagnitude(measure(before, after))).toBe(text));

it('counts the lines added and removed', () => {
  expect(measure(file('a\nb\nc\n'), file('x\na\nc\ny\n'))).toEqual({
    priorLineCount: 3,
    nextLineCount: 4,
    added: 2,
    removed: 1,
  });
  expect(measure(undefined, file('a'))).toEqual({ priorLineCount: null, nextLineCount: 1, added: 1, removed: 0 });
});

it.each([
  [true, file(rows(100)), file(rows(59))],
  [true, file(rows(100)), file(rows(100, 'b'))],
  [false, file(rows(100)), file(rows(60))],
  [false, file(rows(100)), file(rows(900))],
  [false, file(rows(10)), file()],
  [false, file(rows(100)), undefined],
])('a large rewrite is over 40 percent of a file of some size: %s (%#)', (expected, before, after) => {
  expect(isLargeRewrite(measure(before, after))).toBe(expected);
});

it('measures huge changes without hanging', () => {
  const big = rows(100_000);
  expect(measure(file(big), file(rows(100_000, 'b'))).removed).toBe(100_000);
  expect(measure(file(big), file(big.toReversed())).removed).toBe(99_999);
  expect(measure(file(big), file(big.slice(5000), big.slice(0, 5000))).removed).toBe(5000);
});

it('does not take two small edits far apart in a huge file for a rewrite', () => {
  const huge = rows(500_000);
  expect(measure(file('a\n', huge, 'a\n'), file('b\n', huge, 'b\n')).removed).toBe(2);
});
