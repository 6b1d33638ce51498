import { expect, it } from 'vitest';
import { memberFolders } from '../../src/runners/shared/members.ts';
import { edit, gatedProject } from '../support/gated.ts';
import { createProject } from '../support/project.ts';

it('finds the folders that globs name, and none among dependencies', () => {
  const folders = ['app', 'libs/a', 'libs/a/src', 'libs/old', 'deep/x/y', 'deep/node_modules/y'];
  const project = createProject(Object.fromEntries(folders.map((folder) => [`${folder}/file`, ''])));
  expect(memberFolders(project.root, ['.', 'app', 'libs/*', 'deep/**/y', 'gone/*'], ['libs/old'])).toEqual(
    ['app', 'deep/x/y', 'libs/a'].map(project.path),
  );
});

it.each([
  [
    'uv',
    'core/rate.py',
    {
      'pyproject.toml': '[tool.uv.workspace]\nmembers = ["core"]\n',
      'core/pyproject.toml': '',
      'core/rate.py': 'RATE = 1\n',
      'core/test_rate.py': 'import rate\ndef test_rate(): assert rate.RATE == 1\n',
    },
  ],
  [
    'npm',
    'core/rate.js',
    {
      'package.json': '{"workspaces": ["core"]}',
      'core/package.json': '{"name": "core", "scripts": {"test": "node --test"}}',
      'core/rate.js': 'module.exports = 1;\n',
      'core/rate.test.js': "require('node:test')('rate', () => require('node:assert').equal(require('./rate'), 1));\n",
    },
  ],
])('judges the very first edit in a workspace of %s', async (_, path, files) => {
  const verdict = await gatedProject(files).gate.apply(edit(path, '1', '2'));
  expect(verdict.outcome, verdict.text).toBe('reverted');
});
