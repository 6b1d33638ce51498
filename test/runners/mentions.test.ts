import { expect, test } from 'vitest';
import { likeliest } from '../../src/runners/shared/import-graph.ts';

const TESTS = {
  'all.js': 'const a = send(); const b = send(); const c = send();',
  'ports.js': 'const a = send();',
  'numbers.js': 'const a = isPort(send());',
  'table.js': "run({ validator: 'isHost' });",
  'again.js': 'const a = send({ limit: 1 }); send({ limit: 2 });',
};
const FUNCTION = 'const x = 0;\nfunction isPort() {\n  return 1;\n}';

test.each([
  ['names the file', '/p/isPort.js', 'module.exports = 1;', 'numbers.js'],
  ['calls the function', '/p/a.js', FUNCTION, 'numbers.js'],
  ['calls the function, before one with a like name,', '/p/ports.js', FUNCTION, 'numbers.js'],
  ['has a like name, where none calls the function,', '/p/ports.js', FUNCTION.replace('isPort', 'check'), 'ports.js'],
  ['names the function in a table', '/p/ports.js', FUNCTION.replace('isPort', 'isHost'), 'table.js'],
  ['is named in the changed constant', '/p/a.js', 'const usualPorts = {\n  limit: 1,\n};', 'ports.js'],
  ['has a word of the changed line', '/p/a.js', 'const usual = {\n  limit: 1,\n};', 'again.js'],
])('a test that %s comes first', (_, path, before, first) => {
  const changed = [{ path, before, after: before.replace('1', '2') }];
  expect(likeliest(Object.keys(TESTS), changed, (name) => TESTS[name])[0]).toBe(first);
});

test('tests that name nothing keep their order', () => {
  const changed = [{ path: '/p/new.js', after: 'x' }];
  expect(likeliest(Object.keys(TESTS), changed, (name) => TESTS[name])).toEqual(Object.keys(TESTS).slice(0, 3));
});
