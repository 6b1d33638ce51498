import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { edit, gatedProject, namesOf } from '../../support/gated.ts';

const SOURCE = 'packages/price/src/index.js';
const TASKS = { build: { dependsOn: ['^build'] }, test: { dependsOn: ['^build'] } };
const TOOLS = {
  turbo: ['turbo run test', { tasks: { ...TASKS, build: { ...TASKS.build, outputs: ['dist/**'] } } }],
  nx: [
    'nx run-many -t test',
    { targetDefaults: { ...TASKS, build: { ...TASKS.build, cache: true, outputs: ['{projectRoot}/dist'] } } },
  ],
};

test.each(Object.entries(TOOLS))('%s builds what a dependent package tests', async (tool, [script, settings]) => {
  const manifests = {
    'package.json': {
      name: 'shop',
      packageManager: 'npm@10.0.0',
      workspaces: ['packages/*'],
      scripts: { test: script },
    },
    'package-lock.json': { lockfileVersion: 3, packages: {} },
    [tool === 'turbo' ? 'turbo.jsonc' : 'nx.json']: settings,
    'keepgreen.json': { timeoutSeconds: 200 },
    'packages/price/package.json': {
      name: 'price',
      version: '1.0.0',
      main: 'dist/index.js',
      scripts: { build: 'mkdir -p dist && cp src/index.js dist && echo built >> ../../../builds' },
    },
    'packages/cart/package.json': { name: 'cart', dependencies: { price: '*' }, scripts: { test: 'node --test' } },
  };
  const project = gatedProject(
    {
      ...Object.fromEntries(Object.entries(manifests).map(([path, value]) => [path, JSON.stringify(value)])),
      '.gitignore': 'node_modules\ndist\n.turbo\n.nx\n',
      [SOURCE]: 'exports.tax = (cents) => cents / 5;\n',
      'packages/cart/cart.test.js':
        "require('node:test').test('adds tax', () => require('node:assert').equal(require('price').tax(500), 100));\n",
    },
    {
      git: true,
      env: { NX_DAEMON: 'false', NX_NO_CLOUD: 'true', TURBO_TELEMETRY_DISABLED: '1', TURBO_NO_UPDATE_NOTIFIER: '1' },
    },
  );
  fs.unlinkSync(project.path('node_modules'));
  fs.mkdirSync(project.path('node_modules'));
  fs.symlinkSync('../packages/price', project.path('node_modules/price'));
  fs.symlinkSync(fs.realpathSync(`.tools/node/node_modules/${tool}`), project.path(`node_modules/${tool}`));

  expect((await project.gate.apply(edit(SOURCE, '/ 5', '* 0.2'))).text).toMatch(/^OK: tests pass \(all 1\)/);
  const { outcome, tests } = await project.gate.apply(edit(SOURCE, '0.2', '0.3'));
  expect([outcome, namesOf(tests.broken)]).toEqual(['reverted', 'adds tax']);
  // The runs of the proof take both versions from the cache.
  expect(project.read('../builds')).toBe('built\nbuilt\n');
});
