import { type Check, checksByTopic, type Project } from '../project.ts';

const SOURCE = `const total = (cents) => cents - cents / 10;

function weigh(grams) {
  if (grams > 5000) {
    throw new RangeError('parcel too heavy');
  }
  return grams;
}

const band = (grams) => weigh(grams) / 1000;
const postage = (grams) => band(grams) * 200;
const quote = (grams) => postage(grams) + 100;

const catalogue = () => Array.from({ length: 200 }, (_, n) => 'item ' + n + (n == 999 ? ' sold out' : ' in stock'));

const half = (cents) => cents / 2;

module.exports = { total, quote, catalogue, half };
`;

const ASSERT = "const assert = require('node:assert');\n";
const asserted = ({ call, expected }: Check): string => `assert.deepStrictEqual(shop.${call}, ${expected})`;
const expected = ({ call, expected }: Check): string => `expect(shop.${call}).toEqual(${expected})`;

export const JAVASCRIPT: Project[] = [
  javascript('vitest', 'vitest run --globals', '', expected),
  javascript('jest', 'jest', '', expected),
  javascript('mocha', 'mocha', ASSERT, asserted),
  javascript('node', 'node --test', `const { it } = require('node:test');\n${ASSERT}`, asserted),
];

function javascript(runner: string, command: string, header: string, write: typeof asserted): Project {
  const tests = checksByTopic((items) => `[${items}]`).map(([topic, checks]) => [
    `test/${topic}.test.js`,
    `${header}const shop = require('../src/shop.js');\n${checks.map((check) => `\nit('${check.name}', () => {\n  ${write(check)};\n});\n`).join('')}`,
  ]);
  return {
    runner,
    command,
    source: 'src/shop.js',
    files: {
      'package.json': JSON.stringify({ name: 'shop', scripts: { test: command } }),
      'src/shop.js': SOURCE,
      ...Object.fromEntries(tests),
    },
    malformed: { oldText: '* 200', newText: '* * 200', line: '* 200', error: 'Unexpected token' },
  };
}
