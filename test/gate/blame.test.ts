import { expect, test } from 'vitest';
import { likelyCauses } from '../../src/gate/stop/blame.ts';

const step = (id, red, path = `${id}.py`) => ({ id, red, files: [{ path }] });
const failure = { name: 'test_tags', file: 'test_tags.py', origins: [{ file: 'tags.py', line: 1 }] };

test.each([
  ['the first that left the test red', [step('a', []), step('b', ['test_tags']), step('c', ['test_tags'])], ['b']],
  ['one that touched a file of the failure', [step('a', [], 'tags.py'), step('b', [])], ['a']],
  ['the latest', [step('a', []), step('b', undefined)], ['b', 'a']],
])('the likely cause is %s', (_, steps, ids) => {
  expect(likelyCauses([failure], steps)).toEqual(ids);
});
