import { rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { edit, gatedProject } from '../../support/gated.ts';
import { npmRelease } from '../../versions/releases.ts';

const spec = (name, value) =>
  `const { test } = require('tap');\nconst ${name} = require('../${name}.js');\ntest('${name}', async (t) => {\n  t.ok(true);\n  t.equal(${name}(), ${value});\n});\n`;

test.each([16, 21])('tap %i runs the files that a change reaches, and names the test that it broke', async (major) => {
  const project = gatedProject({
    '.gitignore': 'node_modules\n.tap\n.nyc_output\n',
    'package.json':
      '{ "scripts": { "test": "tap --reporter=terse test/*.test.js" }, "devDependencies": { "tap": "*" } }',
    'rate.js': 'module.exports = () => 20;\nmodule.exports.unused = () => 0;\n',
    'fee.js': 'module.exports = () => 5;\n',
    'test/rate.test.js': spec('rate', 20),
    'test/fee.test.js': spec('fee', 6),
    'test/live/bill.test.js': "require('../../rate.js');\nthrow new Error('left out by the script');\n",
  });
  rmSync(project.path('node_modules'));
  symlinkSync(npmRelease(`tap@${major}`), project.path('node_modules'));
  const { gate } = project;
  expect((await gate.check()).text).toMatch(/^RED \w+: 1 test failing, 1 passing/);
  expect((await gate.apply(edit('rate.js', '20', '10 + 10'))).text).toMatch(/^OK: tests pass \(1 related\)/);
  expect((await gate.apply(edit('rate.js', '+', '*'))).text).toMatch(/^REVERTED.*\nFAIL test\/rate.test.js:5 rate: /);
  expect((await gate.apply(edit('rate.js', '10 + 10;', '10 + );'))).outcome).toBe('reverted');
});
