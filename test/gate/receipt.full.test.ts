// Where the evidence is thin, as real test tools show it.

import { expect, test, vi } from 'vitest';
import { edit, gatedProject, IN_STEPS, namesOf } from '../support/gated.ts';
import { samples } from '../support/samples.ts';

const { pytest } = samples;
const JAVASCRIPT = ['    return width', '    if (width < 0) {\n      return 0;\n    }\n    return width'];
const GUARDS = {
  node: JAVASCRIPT,
  vitest: JAVASCRIPT,
  jest: JAVASCRIPT,
  pytest: ['    return width', '    if width < 0:\n        return 0\n    return width'],
  go: ['\treturn width', '\tif width < 0 {\n\t\treturn 0\n\t}\n\treturn width'],
  cargo: ['    width *', '    if width < 0 {\n        return 0;\n    }\n    width *'],
};
const GUARD = edit(pytest.source, ...GUARDS.pytest);
const reportOf = async ({ cli }) => JSON.parse((await cli(['report', '--json'])).stdout);
const newTest = (check) => ({
  path: 'tests/test_guard.py',
  content: `from shapes import flat\n\n\ndef test_negative():\n    assert ${check}\n`,
});

test.each(Object.keys(GUARDS))(
  '%s: the line that no test runs is named, and the project is untouched',
  async (name) => {
    const { files, source } = samples[name];
    const project = gatedProject(files);
    await project.gate.apply(edit(source, ...GUARDS[name]));
    const before = project.tree();
    const line =
      project
        .read(source)
        .split('\n')
        .findIndex((text) => text.includes('return 0')) + 1;
    expect(await reportOf(project)).toMatchObject({
      outcome: 'green',
      passed: 2,
      linesNotRun: [{ file: source, line }],
      changesUnnoticed: [{ file: source, line: line - 1 }],
      incomplete: [],
    });
    expect(project.tree()).toEqual(before);
  },
);

test('a new test that passes without the change is named, until it asserts what the change does', async () => {
  const project = gatedProject(pytest.files);
  await project.gate.apply(GUARD);
  await project.gate.apply(newTest('flat.area(-1, 2) is not None'));
  expect(namesOf((await reportOf(project)).testsPassingBefore)).toBe('test_negative');
  const { forPerson } = await project.gate.stop();
  expect(forPerson).toMatch(
    /^keepgreen: 3 tests pass\.\n1 new test passes without the change too: test_negative\.\nMore: /,
  );

  const sound = gatedProject(pytest.files);
  await sound.gate.apply(GUARD);
  await sound.gate.apply(newTest('flat.area(-1, 2) == 0'));
  expect(await reportOf(sound)).toMatchObject({ linesNotRun: [], testsPassingBefore: [], changesUnnoticed: [] });
});

test('a new test is known although an old one in another block has its title', async () => {
  const { mocha } = samples;
  const block = (title, call) =>
    `describe('${title}', () => {\n  it('works', () => void require('../src/flat.cjs').${call});\n});\n`;
  const project = gatedProject({ ...mocha.files, 'test/blocks.test.js': block('square', 'square(1)') });
  await project.gate.apply(edit(mocha.source, ...JAVASCRIPT));
  const content = block('square', 'square(1)') + block('area', 'area(-1, 1)');
  await project.gate.apply({ path: 'test/blocks.test.js', content });
  expect(namesOf((await reportOf(project)).testsPassingBefore)).toBe('works');
});

test('a new test of code that the work left alone draws no remark', async () => {
  const project = gatedProject(pytest.files);
  await project.gate.apply(edit(pytest.source, 'width * height', 'height * width'));
  await project.gate.apply(newTest('flat.square(2) == 4'));
  expect((await reportOf(project)).testsPassingBefore).toEqual([]);
});

test('no line is named where the tests fail in a copy, since they might have run it', async () => {
  const needsGit =
    'import os\nfrom shapes import flat\n\n\ndef test_here():\n    assert os.path.exists(".git")\n    assert flat.area(-1, 0) == 0\n';
  const project = gatedProject({ ...pytest.files, 'tests/test_here.py': needsGit }, { git: true });
  await project.gate.apply(GUARD);
  const { linesNotRun, incomplete } = await reportOf(project);
  expect([linesNotRun, incomplete]).toEqual([[], ['linesNotRun', 'changesUnnoticed']]);
});

test('a blinded test is named to the agent and the person, unless it is mended', async () => {
  const { gate } = gatedProject(pytest.files);
  const blinding = edit('tests/test_solid.py', '    assert', '    return\n    assert');
  await gate.check();
  expect((await gate.apply(blinding)).text).toMatch(/NOTE: test_volume_of_a_box no longer enters (area|volume)/);
  await gate.apply(edit(blinding.path, blinding.newText, blinding.oldText));
  expect((await gate.stop()).forPerson ?? '').not.toContain('no longer enters');
  await gate.apply(blinding);
  expect((await gate.stop()).forPerson).toContain('test_volume_of_a_box no longer enters');
});

test('after a pause, the agent hears once of a line that no test runs', async () => {
  const project = gatedProject({ ...pytest.files, ...IN_STEPS });
  const call = { tool_name: 'Edit', tool_use_id: '1', tool_input: { file_path: project.path(GUARD.path) } };
  const heard = async () => (await project.hook('PostToolBatch')).hookSpecificOutput?.additionalContext;
  await project.hook('PreToolUse', call);
  project.replace(GUARD.path, GUARD.oldText, GUARD.newText);
  await project.hook('PostToolUse', call);
  expect(await heard()).toMatch(/^OK/);
  const waiting = { timeout: 60_000, interval: 1000 };
  expect(await vi.waitUntil(heard, waiting)).toBe('NOTE: no test runs shapes/flat.py:4.');
  expect(await heard()).toBeUndefined();
});
