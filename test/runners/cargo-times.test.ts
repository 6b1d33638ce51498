import { expect, test } from 'vitest';
import { testTimes } from '../../src/runners/cargo/times.ts';

test.each([
  ['one at a time', 1, { a: 10, b: 30, c: 35 }, { a: 10, b: 20, c: 5 }],
  ['beside a slow one', 2, { b: 10, c: 30, a: 900 }, { a: 900, b: 10, c: 20 }],
  ['two slow ones side by side', 2, { a: 900, b: 905, c: 910 }, { a: 900, b: 905, c: 10 }],
])('the times of tests that run %s come from when they end', (_, threads, ends, times) => {
  expect(Object.fromEntries(testTimes({ beganAt: 0, endedAt: new Map(Object.entries(ends)) }, threads))).toEqual(times);
});
