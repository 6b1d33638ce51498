// On a suite that is known to be slow, a proven regression ends the run.

import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { edit, gatedProject, namesOf } from '../support/gated.ts';
import { samples } from '../support/samples.ts';

/** Makes the gate remember each suite that it has run as a slow one, without the wait. */
function pretendSlow({ env }) {
  const files = fs
    .readdirSync(env.KEEPGREEN_HOME, { recursive: true })
    .filter((name) => /profiles.\w+\.json$/.test(name));
  expect(files).toHaveLength(1);
  const path = join(env.KEEPGREEN_HOME, files[0]);
  fs.writeFileSync(path, JSON.stringify({ ...JSON.parse(fs.readFileSync(path, 'utf8')), slowestMs: 20_000 }));
}

describe.each(['vitest', 'jest', 'mocha', 'pytest', 'cargo', 'go'])('%s', (runner) => {
  const sample = samples[runner];

  test('an old failure that stops the first run hides no regression', async () => {
    const project = gatedProject(sample.files);
    await project.gate.apply(sample.harmless);
    pretendSlow(project);
    for (const [path, content] of Object.entries(sample.oldFailure)) project.write(path, content);
    const { outcome, tests } = await project.gate.apply(sample.breaking);
    expect([outcome, tests.broken.length, tests.flaky]).toEqual(['reverted', 1, []]);
    expect(namesOf(tests.broken)).toContain('volume_of_a_box');
  });
});

const twice = (make) => ['a', 'b'].map(make).join('');
const BOTH_BREAK = {
  vitest: { 'test/solid.test.js': js() },
  mocha: { 'test/solid.test.js': js() },
  pytest: {
    'tests/test_solid.py': `from shapes import flat\n${twice((n) => `def test_${n}(): assert flat.area(4, 5) == 20\n`)}`,
  },
};

function js() {
  const check = "require('node:assert').strictEqual(require('../src/flat.cjs').area(4, 5), 20)";
  return twice((name) => `it('${name}', () => ${check});\n`);
}

test.each(Object.keys(BOTH_BREAK))('%s stops at the first broken test, but a hold names all', async (runner) => {
  const sample = samples[runner];
  const project = gatedProject({ ...sample.files, ...BOTH_BREAK[runner] });
  await project.gate.apply(sample.harmless);
  pretendSlow(project);
  const reverted = await project.gate.apply(sample.breaking);
  expect([reverted.outcome, reverted.tests.broken.length]).toEqual(['reverted', 1]);
  expect((await project.gate.resume()).text).toMatch(/^HELD \w+: at least 1 test red now/);
  const held = await project.gate.apply(edit(sample.source, 'square metres', 'hectares'));
  expect([held.outcome, held.tests.broken.length]).toEqual(['held', 2]);
});
