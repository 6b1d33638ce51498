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
  [{ test: 'node --test; playwright test' }],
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

test('the other tests of a script run, and the stop names the step that did not', async () => {
  const project = withScripts({ test: 'node --test && playwright test' });
  const applied = await project.cli(['apply', '--session', 's1'], { input: JSON.stringify(CHANGE) });
  expect(applied.stdout).toMatch(/^OK: tests pass/);
  expect((await project.hook('Stop')).systemMessage).toBe('keepgreen: Not run: playwright.');
  expect(project.exists('../started')).toBe(false);
});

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
  expect(text.includes('End-to-end tests still use "Pay now": web/e2e/pay.spec.js:2.')).toBe(isNamed);
});
