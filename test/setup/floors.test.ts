import { chmodSync, readFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { expect, test } from 'vitest';
import { openContext } from '../../src/sessions/context.ts';
import { examineVersions, FLOORS } from '../../src/setup/floors.ts';
import { gatedProject } from '../support/gated.ts';
import { newcomer } from './newcomer.ts';

const VENV = { '.venv/bin/python': '' };

test('the manual states every floor', () => {
  const manual = readFileSync('docs/test-tools.md', 'utf8');
  for (const { tool, floor } of FLOORS) expect(manual).toContain(`| ${tool} | ${floor} |`);
});

test.each([
  ['jest', { 'node_modules/jest/package.json': '{"version":"26.6.3"}' }, 'jest 26.6.3'],
  ['jest', { 'node_modules/jest/package.json': '{"version":"27.0.0"}' }, undefined],
  ['npx tsc --noEmit', { 'node_modules/typescript/package.json': '{"version":"3.9.10"}' }, 'TypeScript 3.9.10'],
  ['unittest', { ...VENV, '.venv/pyvenv.cfg': 'version = 3.7.9\n' }, 'Python 3.7'],
  ['unittest', { ...VENV, '.venv/pyvenv.cfg': 'version_info = 3.12.1\n' }, undefined],
  ['mypy src', { ...VENV, '.venv/lib/python3.9/site-packages/mypy-1.9.0.dist-info/METADATA': '' }, 'mypy 1.9.0'],
])('for `%s` with %j, what is too old is %s', async (words, files, named) => {
  const { root, env } = gatedProject(files);
  const remarks = await examineVersions(openContext({ cwd: root, env }), [{ words, dir: root }]);
  expect(remarks.map(({ text }) => text.split(' is ')[0])).toEqual(named ? [named] : []);
});

test('init names a tool that is too old', async () => {
  const project = newcomer({
    ...VENV,
    'keepgreen.json': '{}',
    'pytest.ini': '',
    'test_shop.py': '',
    '.venv/pyvenv.cfg': 'version = 3.7.9\n',
  });
  const { text } = await project.run('init --yes --harness claude-code');
  expect(text).toContain('Python 3.7 is older than keepgreen fully supports: upgrade to Python 3.8 or later.');
});

test('doctor fails, and names a linter and a harness that are too old', async () => {
  const project = newcomer({ 'go.mod': 'module shop\n', '.golangci.yml': '' });
  await project.run('init --yes --user --harness claude-code');
  for (const [name, line] of Object.entries({
    claude: '2.1.99 (Claude Code)',
    'golangci-lint': 'has version 1.64.8',
  })) {
    project.write(`../bin/${name}`, `#!/bin/sh\necho '${line}'\n`);
    chmodSync(project.outside(`bin/${name}`), 0o755);
  }
  const { code, text } = await project.run('doctor', {
    env: { PATH: project.outside('bin') + delimiter + project.env.PATH },
  });
  expect([code, text]).toEqual([
    1,
    expect.stringMatching(/Claude Code 2\.1\.99 is older.*upgrade to golangci-lint 2 or later/s),
  ]);
});
