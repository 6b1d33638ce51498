import * as fs from 'node:fs';
import { resolve } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { spellingOnDisk } from '../../src/workspace/spelling.ts';
import { gatedProject } from '../support/gated.ts';
import { createProject } from '../support/project.ts';

/** A project on a disk that ignores case. Its suite passes while `lib/price.txt` is spelled so and says "good". */
function caseBlindProject(files = {}) {
  const project = gatedProject({
    'keepgreen.json': JSON.stringify({ testCommand: 'grep -q good lib/price.txt' }),
    'lib/price.txt': 'good\n',
    'lib/note.txt': 'note\n',
    ...files,
  });
  const env = { NODE_OPTIONS: `--require ${resolve('test/workspace/ignore-case.cjs')}`, IGNORE_CASE_IN: project.root };
  const call = async ([command, ...args], input = '') =>
    JSON.parse((await project.cli([command, '--json', ...args], { input, env })).stdout);
  return {
    ...project,
    call,
    apply: (change) => call(['apply'], JSON.stringify(change)),
    exec: (script) => call(['exec', '--', 'sh', '-c', script]),
    list: (dir) => fs.readdirSync(project.path(dir)).filter((name) => !/^(\.git|keepgreen)/.test(name)),
  };
}

test('an edit that spells a path in another case is a change of the file as the disk has it', async () => {
  const { apply, read } = caseBlindProject();
  const verdict = await apply({ path: 'LIB/Price.txt', oldText: 'good', newText: 'bad' });
  expect(verdict.text).toMatch(/^REVERTED.* lib\/price\.txt is back/);
  expect(read('lib/price.txt')).toBe('good\n');
});

test('a file that was deleted under another spelling comes back under its own', async () => {
  const { call, list } = caseBlindProject();
  expect((await call(['apply'], '--- a/lib/PRICE.txt\n+++ /dev/null\n@@ -1 +0,0 @@\n-good\n')).outcome).toBe(
    'reverted',
  );
  expect(list('lib')).toEqual(['note.txt', 'price.txt']);
});

test.each(['mv lib/price.txt lib/Price.txt', 'mv lib Lib'])('a breaking `%s` is reverted', async (command) => {
  const { exec, list } = caseBlindProject();
  expect((await exec(command)).outcome).toBe('reverted');
  expect([list('.'), list('lib')]).toEqual([['lib'], ['note.txt', 'price.txt']]);
});

test('undoing a rename that changed only the case does not delete the file', async () => {
  const { call, exec, list, read } = caseBlindProject();
  expect((await exec('mv lib/note.txt lib/Note.txt')).outcome).toBe('kept');
  await call(['undo']);
  expect([list('lib'), read('lib/note.txt')]).toEqual([['note.txt', 'price.txt'], 'note\n']);
});

test('a folder that holds ignored files gets its old spelling back too', async () => {
  const { exec, list } = caseBlindProject({
    '.gitignore': '*.log\n.DS_Store\n',
    'lib/run.log': 'log\n',
    'lib/.DS_Store': '',
  });
  expect((await exec('mv lib Lib')).outcome).toBe('reverted');
  expect([list('.'), list('lib')]).toEqual([['lib'], ['.DS_Store', 'note.txt', 'price.txt', 'run.log']]);
});

test('a file is not brought back over one that someone has since saved under another spelling', async () => {
  const { call, exec, read, write } = caseBlindProject();
  await exec('rm lib/note.txt');
  write('lib/NOTE.txt', 'mine\n');
  await call(['undo']);
  expect(read('lib/NOTE.txt')).toBe('mine\n');
});

test('where case counts, two spellings stay two files', () => {
  const { path } = createProject({ 'a.txt': '', 'A.txt': '', 'B.txt': '' });
  const paths = ['a.txt', 'A.txt', 'b.txt'].map(path);
  expect(paths.map(spellingOnDisk)).toEqual(paths);
});

test.each([
  ['true', []],
  ['false', ['Run.LOG']],
])('with core.ignoreCase %s, patterns match what they match for git', async (setting, seen) => {
  const { exec, root } = caseBlindProject({ '.gitignore': '*.log\n' });
  await execa('sh', ['-c', `git init -q && git config core.ignoreCase ${setting}`], { cwd: root });
  const { files } = await exec('touch Run.LOG && echo more >> lib/note.txt');
  expect(files.map(({ path }) => path).filter((path) => !path.startsWith('lib'))).toEqual(seen);
});
