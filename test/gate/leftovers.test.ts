import { expect, test } from 'vitest';
import { edit, gatedProject } from '../support/gated.ts';

const projectRunning = (script, settings) =>
  gatedProject(
    {
      'keepgreen.json': JSON.stringify({ testCommand: 'sh check.sh', ...settings }),
      'check.sh': script,
      '.gitignore': 'cache\n',
      'a.txt': 'one\n',
    },
    { git: true },
  );
const CHANGE = edit('a.txt', 'one', 'two');

test('what the tests leave in the project is removed, and what git ignores stays', async () => {
  const { gate, shell, exists } = projectRunning('mkdir -p cache reports/html; date > reports/html/index.html');
  await gate.apply(CHANGE);
  expect([shell('git status --porcelain'), exists('reports'), exists('cache')]).toEqual([' M a.txt\n', false, true]);
  await gate.check();
  expect(exists('reports')).toBe(false);
});

test('a leftover costs a run in a copy only once', async () => {
  const { gate, read, write, outside } = projectRunning('');
  write('check.sh', `printf x >> ${outside('runs')}; touch junit.xml`);
  await gate.apply(CHANGE);
  await gate.apply(edit('a.txt', 'two', 'three'));
  expect(read('../runs')).toBe('xxx');
});

test('a file that someone else saves while the tests run stays, and so does its folder', async () => {
  const { gate, path, read, write, exists } = projectRunning('');
  write('check.sh', `mkdir -p out; touch out/junit.xml; echo mine > ${path('out/notes.csv')}`);
  await gate.apply(CHANGE);
  expect([read('out/notes.csv'), exists('out/junit.xml')]).toEqual(['mine\n', false]);
});

test('the compiled settings of a Vite that was cut off are removed', async () => {
  const name = 'vite.config.ts.timestamp-1767000000000-4be1f0c2a.mjs';
  const { gate, exists } = projectRunning(`touch ${name}; sleep 60`, { timeoutSeconds: 1 });
  await gate.apply(CHANGE);
  expect(exists(name)).toBe(false);
});

test('an install in the test script is not run', async () => {
  const scripts = { pretest: 'npm install', test: 'node --test', postinstall: 'touch ../installed' };
  const { gate, exists } = gatedProject({
    'app/package.json': JSON.stringify({ scripts }),
    'app/a.test.js': "require('node:test')('one', () => {});\n",
  });
  expect((await gate.apply(edit('app/a.test.js', '{}', '1'))).outcome).toBe('kept');
  expect([exists('installed'), exists('app/package-lock.json')]).toEqual([false, false]);
});
