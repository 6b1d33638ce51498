import { expect, test } from 'vitest';
import { changedExpectations, deletedTests } from '../../src/gate/test-edits/losses.ts';
import { TestEdits } from '../../src/gate/test-edits/test-edits.ts';
import { outline } from '../../src/runners/javascript/outline.ts';
import { namesOf } from '../support/gated.ts';

const path = '/p/test/a.test.js';
const before = `import { f } from '../a.js';

const CASES = [
  [1, 2],
];

function check() {
  for (const [x, y] of CASES) assert.equal(f(x), y);
}

describe('tables', () => {
  beforeEach(() => {
    reset(1);
  });

  it('zero', () => {
    check();
  });
});

describe('plain', () => {
  it('zero', () => {
    assert.equal(f(0), 0);
  });
});
`;
const testEditsOf = (after) =>
  new TestEdits(
    [
      { path, before, after },
      { path: '/p/a.js', before: '1', after: '2' },
    ],
    { outline, root: '/p' },
  );

test.each([
  ['a new describe', `${before}\ndescribe('new', () => {\n  it('one', () => {});\n});\n`, []],
  ['a new helper and import', `${before}\nimport g from 'g';\nconst helper = () => g(3);\n`, []],
  ['a row of a table that a helper reads', before.replace('[1, 2],', '[1, 2], [3, 4],'), ['tables']],
  ['a hook', before.replace('reset(1)', 'reset(2)'), ['tables']],
  ['a hook of the whole file', `${before}\nafterEach(() => stop());\n`, ['tables', 'plain']],
  ['the test itself', before.replace('f(0), 0', 'f(0), 1'), ['plain']],
  ['a helper that is removed', before.replace(/function check.*?\n}\n/s, ''), []],
])('%s makes these tests edited', (_, after, edited) => {
  const lineOf = (text) => after.split('\n').findIndex((line) => line.includes(text)) + 1;
  const failures = { tables: lineOf('    check();'), plain: lineOf('f(0)') };
  const wrote = ([, line]) => testEditsOf(after).wrote({ kind: 'test', name: 'zero', file: path, line, origins: [] });
  expect(
    Object.entries(failures)
      .filter(wrote)
      .map(([name]) => name),
  ).toEqual(edited);
});

test('one of two namesakes is lost, and a renamed test is not', () => {
  expect(namesOf(deletedTests(testEditsOf(before.replace(/describe\('plain.*/s, '')).revisions))).toBe('zero');
  expect(deletedTests(testEditsOf(before.replace("it('zero'", "it('nought'")).revisions)).toEqual([]);
});

test('a changed row is a changed expectation, and an added row or a renamed function is not', () => {
  const changed = (after) => namesOf(changedExpectations(testEditsOf(after).revisions));
  expect(changed(before.replace('[1, 2]', '[1, 3]'))).toBe('CASES');
  expect(changed(before.replace('[1, 2],', '[1, 2], [3, 4],').replaceAll('f(', 'g('))).toBe('');
});
