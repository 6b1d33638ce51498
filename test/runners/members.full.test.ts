import { expect, it } from 'vitest';
import { edit, gatedProject } from '../support/gated.ts';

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
