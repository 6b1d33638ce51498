// That a file was read, built or found elsewhere does not show that a test reached it.

import { expect, onTestFinished, test } from 'vitest';
import { createGate } from '../../src/index.ts';
import { edit, gatedProject, IN_STEPS } from '../support/gated.ts';

test.each(['spare.py', 'spare.csv'])('%s, which only an editor has opened, is not reached', async (name) => {
  const files = {
    'pytest.ini': '[pytest]\n',
    'test_it.py': 'import time\ndef test_it(): time.sleep(0.3)\n',
    [name]: '1\n',
  };
  const { gate, read } = gatedProject(files);
  const editor = setInterval(() => read(name), 20);
  onTestFinished(() => clearInterval(editor));
  expect((await gate.apply(edit(name, '1', '2'))).text).toMatch(/^UNVERIFIED: no test (loads|reaches)/);
});

test('a program that CTest only builds is not reached, and one that a test starts is', async () => {
  const main = 'int main(void) { return 0; }\n';
  const { gate } = gatedProject({
    'CMakeLists.txt':
      'cmake_minimum_required(VERSION 3.21)\nproject(shop C)\nenable_testing()\nadd_subdirectory(tools)\n',
    'tools/CMakeLists.txt':
      'add_executable(used used.c)\nadd_executable(unused unused.c)\nadd_test(NAME runs COMMAND sh -c $<TARGET_FILE:used>)\n',
    'tools/used.c': main,
    'tools/unused.c': main,
  });
  expect((await gate.apply(edit('tools/unused.c', '0', '1'))).text).toContain('no test runs its program');
  expect((await gate.apply(edit('tools/used.c', '0', '1 - 1'))).text).toMatch(/^OK: tests pass/);
});

test.each([
  ['a script', { 'package.json': '{"scripts":{"test":"sh affected.sh"}}' }],
  ['a testCommand', { 'keepgreen.json': '{"testCommand":"sh affected.sh"}' }],
])('%s that runs nothing on the old bytes proves no regression', async (_, settings) => {
  const affected = 'git diff --quiet HEAD -- lib.js || exit 1\nprintf "\\n NX   No tasks were run\\n\\n"\n';
  const { gate } = gatedProject({ ...settings, 'affected.sh': affected, 'lib.js': '1\n' }, { git: true });
  expect((await gate.apply(edit('lib.js', '1', '2'))).outcome).toBe('flagged');
});

test('a whole rename is not held for an old failure', async () => {
  const { gate } = gatedProject({
    ...IN_STEPS,
    'pytest.ini': '[pytest]\npythonpath = .\n',
    'price.py': 'def _half(n):\n    return n // 2\n\n\ndef sale(n):\n    return _half(n)\n',
    'test_price.py':
      'import price\ndef test_sale(): assert price.sale(4) == 2\ndef test_old(): assert price.sale(4) == 3\n',
  });
  const { outcome, tests } = await gate.apply({ ...edit('price.py', '_half', '_halve'), replaceAll: true });
  expect([outcome, tests.alreadyFailing.length]).toEqual(['kept', 1]);
});

function nestedWorktree(files, install) {
  const project = gatedProject({ '.gitignore': 'node_modules\n.worktrees\n', ...files }, { git: true });
  project.shell(`${install} && git worktree add -q .worktrees/task`);
  return createGate({ cwd: project.path('.worktrees/task'), env: project.env });
}

test("in a nested worktree, tests that load the main checkout's package vouch for nothing", async () => {
  const manifest = (more) => JSON.stringify({ scripts: { test: 'node --test' }, ...more });
  const testing = (body) => `require('node:test')('one', () => { ${body} });\n`;
  const gate = nestedWorktree(
    {
      'package.json': JSON.stringify({ workspaces: ['core', 'till'] }),
      'core/package.json': manifest({ name: 'core' }),
      'core/index.js': 'exports.rate = () => 10 + 10;\n',
      'core/core.test.js': testing("require('./index.js').rate();"),
      'till/package.json': manifest({ name: 'till', dependencies: { core: '*' } }),
      'till/till.test.js': testing("require('assert').equal(require('core').rate(), 20);"),
    },
    'rm node_modules && mkdir node_modules && ln -s ../core node_modules/core',
  );
  expect((await gate.apply(edit('core/index.js', '+', '*'))).text).toMatch(/^UNVERIFIED.*another checkout/);
});

test('in a nested worktree, a check of the old bytes finds the packages above it', async () => {
  const gate = nestedWorktree(
    {
      'keepgreen.json': JSON.stringify({ checks: ['node lint.js'] }),
      'lint.js': "require('rules'); console.log('old.js:1: error: old'); process.exit(1);\n",
      'old.js': '1\n',
    },
    'mkdir -p node_modules && touch node_modules/rules.js',
  );
  await gate.apply({ path: 'new.js', content: '2\n' });
  expect((await gate.stop()).forPerson ?? '').not.toMatch(/check node|new check error/);
});
