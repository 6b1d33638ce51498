import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { edit, gatedProject } from '../support/gated.ts';

test('a package that another names by its path is tested with that one', async () => {
  const manifest = (more) => JSON.stringify({ scripts: { test: 'node --test' }, ...more });
  const testing = (body) => `require('node:test')('one', () => { ${body} });\n`;
  const { gate, path } = gatedProject(
    {
      '.gitignore': 'node_modules\n',
      'core/package.json': manifest(),
      'core/index.js': 'exports.rate = () => 10 + 10;\n',
      'core/core.test.js': testing("require('./index.js').rate();"),
      'till/package.json': manifest({ dependencies: { core: 'file:../core' } }),
      'till/till.test.js': testing("require('assert').equal(require('core').rate(), 20);"),
    },
    { git: true },
  );
  fs.mkdirSync(path('till/node_modules'));
  fs.symlinkSync('../../core', path('till/node_modules/core'));
  expect((await gate.apply(edit('core/index.js', '+', '*'))).text).toMatch(/^REVERTED.*till\.test\.js/s);
});

test.each([
  ['uv', '[tool.uv.sources]\ncore = { path = "../core", editable = true }\n'],
  ['Poetry', '[tool.poetry.group.dev.dependencies]\ncore = { path = "../core", develop = true }\n'],
])('so is a project that %s names by its path', async (_, dependency) => {
  const settings = (paths) => `[tool.pytest.ini_options]\npythonpath = ${JSON.stringify(paths)}\n`;
  const { gate } = gatedProject(
    {
      'core/pyproject.toml': settings(['.']),
      'core/core.py': 'def rate(): return 10 + 10\n',
      'core/test_core.py': 'import core\ndef test_one(): core.rate()\n',
      'till/pyproject.toml': settings(['../core']) + dependency,
      'till/test_till.py': 'import core\ndef test_rate(): assert core.rate() == 20\n',
    },
    { git: true },
  );
  expect((await gate.apply(edit('core/core.py', '+', '*'))).text).toMatch(/^REVERTED.*test_rate/s);
});

test('the checks of a project that names the changed one by its path run too', async () => {
  const { gate } = gatedProject(
    {
      'package.json': '{}',
      'core/package.json': '{}',
      'core/index.ts': 'export const rate = 20;\n',
      'till/package.json': JSON.stringify({
        scripts: { typecheck: 'tsc --noEmit' },
        dependencies: { core: 'link:../core' },
      }),
      'till/tsconfig.json': '{"compilerOptions":{"types":[]}}',
      'till/index.ts': "export { rate } from '../core/index.js';\n",
    },
    { git: true },
  );
  await gate.apply(edit('core/index.ts', 'rate', 'tax'));
  expect((await gate.stop()).forAgent).toContain('till/index.ts:1');
});
