import { chmodSync } from 'node:fs';
import { delimiter } from 'node:path';
import { expect, test } from 'vitest';
import { edit, gatedProject } from '../support/gated.ts';
import { INIT } from './support.ts';

const CHANGE = edit('label.js', 'one', 'two');
const CODE = {
  'label.js': "exports.label = 'one';\n",
  'label.test.js': "require('node:test')('loads', () => void require('./label.js'));\n",
};

function withScripts(scripts, more = {}) {
  const project = gatedProject({ ...CODE, 'package.json': JSON.stringify({ scripts }), ...more });
  for (const tool of ['playwright', 'cypress']) {
    project.write(`../bin/${tool}`, `#!/bin/sh\ntouch ${project.outside('started')}\n`);
    chmodSync(project.outside(`bin/${tool}`), 0o755);
  }
  project.env.PATH = `${project.outside('bin')}${delimiter}${project.env.PATH}`;
  return project;
}

test.each([
  [{ test: 'playwright test' }],
  [{ test: 'node build.js && npm run e2e', e2e: 'cypress run' }],
  [{}, { Makefile: 'test:\n\tcypress run\n' }],
])('a browser suite is not started: %j', async (scripts, more = {}) => {
  const project = withScripts(scripts, more);
  expect((await project.cli(['apply'], { input: JSON.stringify(CHANGE) })).stdout).toMatch(
    /^UNVERIFIED: not run unless testCommand names it: (playwright|cypress)\./,
  );
  expect((await project.cli([...INIT, '--yes'])).stdout).toMatch(
    /Not run, unless testCommand names them\n.*(playwright|cypress)/,
  );
  expect(project.exists('../started')).toBe(false);
});

test.each([
  ['every test drives a browser', '', /^UNVERIFIED: not run unless testCommand names it: puppeteer/],
  ['only some do', "require('node:test')('plain', () => void require('../label.js'));", /^OK: tests pass \(1 related/],
  [
    'one only imports it',
    "require('node:test')('plain', () => void (require('../label.js') || require('puppeteer').TimeoutError));",
    /^OK: tests pass \(1 related/,
  ],
  [
    'one mocks the driver',
    "require('node:test')('plain', (t) => void (require('../label.js') || t.mock.module('puppeteer') || require('./browser')));",
    /^OK: tests pass \(1 related/,
  ],
])('under an ordinary test tool, %s', async (_, other, answer) => {
  const project = gatedProject({
    'package.json': JSON.stringify({
      scripts: { test: 'node --test test/*.test.js' },
      devDependencies: { puppeteer: '*' },
    }),
    'label.js': CODE['label.js'],
    'test/browser.js': "exports.open = () => require('puppeteer').launch();",
    'test/page.test.js': "const { open } = require('./browser');\nrequire('node:test')('opens', open);",
    ...(other && { 'test/plain.test.js': other }),
  });
  expect((await project.cli(['apply'], { input: JSON.stringify(CHANGE) })).stdout).toMatch(answer);
  expect((await project.cli([...INIT, '--yes'])).stdout).toMatch(/Not run, unless testCommand names them\n.*puppeteer/);
});

test.each(['node --test && playwright test', 'npx playwright test; node --test'])(
  'the other tests of `%s` run, and the stop names the step that did not',
  async (script) => {
    const project = withScripts({ test: script });
    const applied = await project.cli(['apply', '--session', 's1'], { input: JSON.stringify(CHANGE) });
    expect(applied.stdout).toMatch(/^OK: tests pass/);
    expect((await project.hook('Stop')).systemMessage).toMatch(/^keepgreen: .* pass(es)?\. Not run: playwright\.$/m);
    expect(project.exists('../started')).toBe(false);
  },
);

test.each(['playwright test', 'npm test'])('the testCommand %s starts it', async (testCommand) => {
  const project = withScripts(
    { test: 'node --test && playwright test' },
    { 'keepgreen.json': JSON.stringify({ testCommand }) },
  );
  await project.cli(['apply'], { input: JSON.stringify(CHANGE) });
  expect(project.exists('../started')).toBe(true);
});

test("an example's suite is listed, and not started", async () => {
  const example = {
    'examples/a/package.json': '{ "scripts": { "test": "touch ../../../started" } }',
    'examples/a/a.js': 'one',
  };
  const project = withScripts({ test: 'node --test label.test.js' }, example);
  expect((await project.gate.apply(edit('examples/a/a.js', 'one', 'two'))).text).toContain('examples/a (an example)');
  const { stdout, exitCode } = await project.cli([...INIT, '--yes']);
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining('examples/a (an example)')]);
  expect(project.exists('../started')).toBe(false);
});

test.each([
  ['a string', 'label.js', "exports.label = 'Pay now';\n", {}, true],
  ["a tag's text", 'pay.html', '<button>\n  Pay now\n</button>\n', {}, true],
  ['a text that another app has too', 'pay.html', '<b>Pay now</b>\n', { '../admin/cart.html': 'Pay now' }, true],
  ['a text that another page still has', 'pay.html', '<b>Pay now</b>\n', { 'cart.html': 'Pay now' }, false],
])('whether the end-to-end tests that use %s are named when it is removed', async (_, path, content, more, isNamed) => {
  const app = Object.entries({
    'package.json': '{}',
    'e2e/pay.spec.js': "\nawait page.getByRole('button', { name: /pay now/i }).click();\n",
    [path]: content,
    ...more,
  });
  const files = Object.fromEntries(app.map(([name, text]) => [`web/${name}`, text]));
  const { gate } = gatedProject({ 'keepgreen.json': '{"testCommand":"true"}', ...files }, { git: true });
  const { text } = await gate.apply({ path: `web/${path}`, oldText: 'Pay now', newText: 'Buy' });
  expect(text.includes('Code that is not run still uses "Pay now": web/e2e/pay.spec.js:2.')).toBe(isNamed);
});

const EXPORTS = { 'src/cart.js': 'export function total() {}\n' };
const RENAME = edit('src/cart.js', 'total', 'sum');
const ROUTES = { 'src/routes.js': "app.get('/orders/:id', show);\n" };
const REROUTE = edit('src/routes.js', '/orders', '/sales');
const example = (code) => ({ 'examples/a/package.json': '{}', 'examples/a/main.js': code });
const browserSpec = (code) => ({ 'tests/a.spec.js': `import { test } from '@playwright/test';\n${code}\n` });

test.each([
  ['an export', { ...EXPORTS, ...example("import { total } from 'shop';\n") }, RENAME, '"total": examples/a/main.js:1'],
  ["another package's export", { ...EXPORTS, ...example("import { total } from 'maths';\n") }, RENAME],
  ['a local namesake', { ...EXPORTS, ...example('const total = 1;\n') }, RENAME],
  [
    'a route',
    { ...ROUTES, ...browserSpec("page.goto('/orders/7?paid');") },
    REROUTE,
    '"/orders/:id": tests/a.spec.js:2',
  ],
  ['a longer route', { ...ROUTES, ...browserSpec("page.goto('/admin/orders/7');") }, REROUTE],
  [
    'a test id',
    { 'src/pay.html': '<b data-cy="pay-now">\n', ...browserSpec("page.click('[data-cy=pay-now]');") },
    edit('src/pay.html', 'pay-now', 'buy'),
    '"pay-now": tests/a.spec.js:2',
  ],
])('whether the use of %s is named when it is removed', async (_, files, change, named = undefined) => {
  const settings = { 'keepgreen.json': '{"testCommand":"true"}', 'package.json': '{"name":"shop"}' };
  const { text } = await gatedProject({ ...settings, ...files }).gate.apply(change);
  expect(/still uses (.*)\./.exec(text)?.[1]).toBe(named);
});

test('the tests of a deleted page are named', async () => {
  const files = { 'app/(shop)/cart/page.tsx': 'export default Cart;\n', ...browserSpec("page.goto('/cart');") };
  const { exec } = gatedProject({ 'keepgreen.json': '{"testCommand":"true"}', ...files }, { git: true });
  expect((await exec('rm -r app')).text).toContain('still uses "/cart": tests/a.spec.js:2');
});

test('a documentation site is left out, and a suite that cannot start hides no other', async () => {
  const app = (dir, test, more = {}) => ({ [`${dir}/package.json`]: JSON.stringify({ scripts: { test }, ...more }) });
  const { cli } = gatedProject(
    {
      ...app('admin', 'missing-tool'),
      ...app('www', 'node --test'),
      ...app('website', 'node --test', { dependencies: { '@docusaurus/core': '3' } }),
      'www/label.js': CODE['label.js'],
      'www/label.test.js': CODE['label.test.js'],
    },
    { git: true },
  );
  expect((await cli(['check'])).stdout).toMatch(
    /^UNVERIFIED.*\nadmin \(.*\): UNVERIFIED.*\nwww \(.*\): OK: tests pass \(all 1\)\.$/,
  );
  expect((await cli([...INIT, '--dry-run'])).stdout).toContain('website (a documentation site)');
});
