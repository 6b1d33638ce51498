// The contract: every runner takes the gate through the same stories.

import { describe, expect, test } from 'vitest';
import { gatedProject, namesOf } from '../support/gated.ts';
import { installedProject } from '../support/installed.ts';
import { moreSamples } from '../support/more-samples.ts';
import { BROKEN, samples } from '../support/samples.ts';

/** The daemon keeps these between runs, so their later runs take a path of their own. */
const WARM = ['vitest', 'jest', 'pytest', 'manage.py', 'runtests.py'];

describe.each(Object.entries({ ...samples, ...moreSamples }))('%s', (runner, sample) => {
  // For the others, one story shows that the installed program serves them, and the library spares a daemon's start.
  const projectOf = WARM.includes(runner) ? installedProject : gatedProject;

  test('a harmless edit is kept, and a breaking or malformed one is reverted', async () => {
    const { gate, tree, exec } = installedProject(sample.files);
    const kept = await gate.apply(sample.harmless);
    expect(kept.text).toMatch(/^OK: tests pass \((all 2|2 related)\)\. \S+ \d+ lines \(was \d+, \+1\)$/);

    const before = tree();
    const reverted = await exec(`sed -i '/width \\* .\\?height/s/\\*/+/' ${sample.source}`);
    expect(reverted.outcome).toBe('reverted');
    for (const fact of Object.values(BROKEN)) expect(reverted.text).toContain(fact);
    const malformed = await gate.apply(sample.malformed);
    expect(malformed.text).toMatch(/^REVERTED.*\nERROR .*([Ff]lat\.\w+:\d+|SyntaxError)/);
    expect(tree()).toEqual(before);
  });

  test('a test can be written first, and shelters no regression', async () => {
    const { gate } = projectOf(sample.files);
    expect((await gate.apply([sample.redTest, sample.breaking])).outcome).toBe('reverted');
    const red = await gate.apply(sample.redTest);
    expect(red.text).toMatch(/^KEPT: .*(you wrote|new or edited test red)/);
    const green = await gate.apply(sample.implement);
    expect(green.text).toMatch(/^OK: tests pass.*\nFixed: /);
  });

  test('an old failure reverts nothing, hides nothing, and lets a hold close', async () => {
    const { gate } = projectOf({ ...sample.files, ...sample.oldFailure });
    const first = await gate.apply(sample.rename[0]);
    expect(first.outcome).toBe('reverted');
    expect((await gate.resume()).outcome).toBe('held');
    const second = await gate.apply(sample.rename[1]);
    expect(second.text).toMatch(/^KEPT: no new failure; 1 test already failing.*\nThe hold is closed/s);
    expect(namesOf(second.tests.alreadyFailing)).toContain('ancient_belief');
    const { outcome, tests } = await gate.apply(sample.breaking);
    expect([outcome, tests.broken.length]).toEqual(['reverted', 1]);
  });

  test('a deleted test is named as lost', async () => {
    const { gate } = projectOf(sample.files);
    const path = Object.keys(sample.files).find((name) => (name + sample.files[name]).includes(BROKEN.name));
    const { outcome, tests } = await gate.apply({ path, delete: true });
    expect(outcome).toMatch(/kept|unverified/);
    expect(namesOf(tests.lost)).toContain(BROKEN.name);
  });
});
