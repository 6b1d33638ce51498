import { expect, test } from 'vitest';
import { edit, gatedProject } from '../support/gated.ts';

const member = (name, spec, dependencies) => ({
  [`${name}/package.json`]: JSON.stringify({ name, scripts: { test: 'node --test' }, dependencies }),
  [`${name}/${name}.test.js`]: `const rate = require('../core/rate.js');\n${spec}`,
});
const checks = (name, most) => `require('node:test')('${name}', () => require('node:assert').ok(rate() <= ${most}));\n`;
const shop = (settings, till) =>
  gatedProject({
    'keepgreen.json': JSON.stringify(settings),
    'package.json': JSON.stringify({ workspaces: ['core', 'till'] }),
    'core/rate.js': 'module.exports = function rate() {\n  return 20;\n};\n',
    ...member('core', checks('is low', 50)),
    ...member('till', till, { core: '*' }),
  });

test('a suite that only builds on the change is left for later once the wait is spent, and the stop runs it', async () => {
  const { gate } = shop({ mode: 'steps', waitSeconds: 0 }, checks('is lower', 25));
  expect((await gate.apply(edit('core/rate.js', '20', '30'))).text).toMatch(
    /^SO FAR: 1 nearest test passes; other suites are running/,
  );
  expect(JSON.stringify(await gate.stop())).toContain('is lower');
});

test('such a suite that did not load before either hides no result of the nearer one', async () => {
  const { gate } = shop({}, `require('./never-built.js');\n${checks('is lower', 25)}`);
  expect((await gate.apply(edit('core/rate.js', '20', '30'))).text).toMatch(/^KEPT: /);
});
