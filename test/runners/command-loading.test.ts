import { expect, it } from 'vitest';
import { edit, gatedProject } from '../support/gated.ts';

const FILES = {
  'keepgreen.json': JSON.stringify({ testCommand: "sh -c 'node --test'" }),
  'rate.js': "require('node:os');\n",
  'rate.test.js': "require('./rate');\nrequire('node:test')('loads', () => {});\n",
};

it('reverts a change after which a file that TAP reports on no longer loads', async () => {
  const verdict = await gatedProject(FILES).gate.apply(edit('rate.js', 'node:os', './gone'));
  expect(verdict.outcome, verdict.text).toBe('reverted');
});

it('keeps a new test file that does not load yet', async () => {
  const verdict = await gatedProject(FILES).gate.apply({ path: 'tax.test.js', content: "require('./tax');\n" });
  expect(verdict.outcome, verdict.text).toBe('kept');
});
