import { expect, test } from 'vitest';
import { recorder } from '../../../src/runners/javascript/recorder.ts';

const MODULE = `const LIMIT = 3;
export function total(tax = 0) { return [1].map((n) => n + 1); }
export const half = (n: number): number => n / 2;
export default function () { return 'plain'; }
export class Cart {
  items = ['none'];
  constructor() { this.open = true; }
  get size() { function inner() { return 7; } return inner(); }
}
exports.rate = function () { return 20; };
register(() => 'callback');
`;

test.each([
  ['a body', '[1]', '[2]', ['total']],
  ['a callback in a function', 'n + 1', 'n + 2', ['total']],
  ['an arrow function', 'n / 2', 'n >> 1', ['half']],
  ['the default export', 'plain', 'fancy', ['default']],
  ['a constructor', 'true', 'false', ['Cart']],
  ['an inner function', '7', '8', ['inner']],
  ['a function that is assigned', '20', '21', ['rate']],
  ['a constant', 'LIMIT = 3', 'LIMIT = 4', undefined],
  ['a default value', 'tax = 0', 'tax = 1', undefined],
  ['a field', 'none', 'some', undefined],
  ['a callback outside any function', 'callback', 'other', undefined],
  ['a body that no longer parses', 'return 20;', 'return (20;', undefined],
])('knows which functions hold an edit of %s', (_, from, to, names) => {
  const [before, after] = [MODULE, MODULE.replace(from, to)].map((text) => recorder.digestsOf('/p/a.ts', text));
  const edited = after.bodies.filter(([name, body]) => new Map(before.bodies).get(name) !== body);
  expect(before.frame === after.frame ? edited.map(([name]) => name) : undefined).toEqual(names);
});
