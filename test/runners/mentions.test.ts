import { expect, test } from 'vitest';
import { byMentions } from '../../src/runners/shared/mentions.ts';

const TESTS = {
  'all.js': 'const a = send(); const b = send(); const c = send();',
  'numbers.js': 'const a = isPort(send());',
  'again.js': 'const a = send({ limit: 1 }); send({ limit: 2 });',
};

test.each([
  ['the file', '/p/isPort.js', 'module.exports = 1;', 'numbers.js'],
  ['the function', '/p/a.js', 'const x = 0;\nfunction isPort() {\n  return 1;\n}', 'numbers.js'],
  ['a word of the changed line', '/p/a.js', 'const usual = {\n  limit: 1,\n};', 'again.js'],
])('a test that names %s comes first', (_, path, before, first) => {
  const changed = [{ path, before, after: before.replace('1', '2') }];
  expect(byMentions(Object.keys(TESTS), changed, (name) => TESTS[name])[0]).toBe(first);
});

test('tests that name nothing keep their order', () => {
  const changed = [{ path: '/p/new.js', after: 'x' }];
  expect(byMentions(Object.keys(TESTS), changed, (name) => TESTS[name])).toEqual(Object.keys(TESTS));
});
