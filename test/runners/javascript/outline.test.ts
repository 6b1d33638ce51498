import { expect, it } from 'vitest';
import { outline } from '../../../src/runners/javascript/outline.ts';

it('finds each way to write a test', () => {
  const source = [
    "describe('cart', () => {",
    "  it('doesn\\'t round', () => {",
    "    expect(/a/.test('a')).toBe(true);",
    '  });',
    '  xit("waits", () => {});',
    '  test.skip.each([',
    "    ['a', 1],",
    "  ])('takes %s', () => {",
    '  });',
    '  it.each`',
    '    a | b',
    "  `('has a table', () => {",
    '  });',
    '  it(',
    "    'is wrapped',",
    '  );',
    '  test(title, () => {});',
    '});',
  ].join('\n');
  expect(outline('/shop/test/cart.js', source)).toMatchObject({
    regions: [{ from: 1, to: 18 }],
    tests: [
      { name: "doesn't round", from: 2, to: 4 },
      { name: 'waits', from: 5, to: 5 },
      { name: 'takes %s', from: 6, to: 9 },
      { name: 'has a table', from: 10, to: 13 },
      { name: 'is wrapped', from: 14, to: 16 },
      { name: 'title', from: 17, to: 17 },
    ],
  });
});

it('sees no test code in a helper, nor in a method named test', () => {
  const source = 'export class Rule {\n  test(value) {\n    test(value, 1);\n  }\n}\n';
  expect(outline('/shop/test/helper.js', source)).toMatchObject({ tests: [], regions: [] });
});

it('takes only the test block of a source file with tests in it', () => {
  const source = "export const price = 1;\nif (import.meta.vitest) {\n  it('is one', () => {});\n}\n";
  expect(outline('/shop/src/price.js', source).regions).toEqual([{ from: 2, to: 4 }]);
});

it('a file is parsed once for as long as it stays the same', () => {
  const source = "it('adds', () => {});\n";
  expect(outline('/p/a.test.js', source)).toBe(outline('/p/a.test.js', source));
  expect(outline('/p/a.test.js', `\n${source}`).tests).toEqual([{ name: 'adds', from: 2, to: 2 }]);
});
