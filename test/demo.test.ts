import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { userEnv } from './support/project.ts';

const ANSWER = /^(HELD|OK|REVERTED|keepgreen:).*/gm;

const answersIn = (text: string): string[] => text.replace(/\b[\da-f]{8}\b/g, 'REF').match(ANSWER) ?? [];

test("the demo shows a held rename, a revert with its values and a receipt, as the README's picture does", async () => {
  const { stdout } = await execa('npm', ['run', 'demo'], { env: userEnv, extendEnv: false });
  expect(stdout).toContain('HELD, unfinished: 1 place still uses discount. src/cart.js:6');
  expect(stdout).toMatch(/^REVERTED .*\nFAIL .*\ndiscounted\(1000, 10\) returned 1100, was 900$/m);
  expect(stdout).toContain('keepgreen: 2 tests pass.');
  expect(stdout).toContain('Changed lines that no test runs (1 of 3):\n  src/price.js:4');
  expect(answersIn(readFileSync('docs/demo.svg', 'utf8').replace(/<[^>]*>/g, ''))).toEqual(answersIn(stdout));
});
