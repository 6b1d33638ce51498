import { expect, test } from 'vitest';
import { edit, gatedProject } from '../support/gated.ts';
import { samples, scripted } from '../support/samples.ts';

const { pytest, node } = samples;
const withCommand = (files, testCommand) =>
  gatedProject({ ...files, 'keepgreen.json': JSON.stringify({ testCommand }) });

test.each([
  ['pytest -k "not ancient"', pytest],
  ['node --test test/flat.test.js test/solid.test.js test/cube.test.js', node],
])('`%s` keeps results per test, and its own choice of tests', async (command, sample) => {
  const { gate } = withCommand({ ...sample.files, ...sample.oldFailure, [sample.redTest.path]: '' }, command);
  expect((await gate.apply(sample.breaking)).tests.broken).toHaveLength(1);
  const { outcome, tests } = await gate.apply(sample.redTest);
  expect([outcome, tests.newFailing.length, tests.alreadyFailing]).toEqual(['kept', 1, []]);
});

test('{files} takes the selected test files, each as one word, and nothing at the stop', async () => {
  const odd = "tests/test_it's $(x).py";
  const files = {
    ...pytest.files,
    [odd]: pytest.files['tests/test_solid.py'],
    'box.sh': 'echo "$# $1" >> ../calls\npytest "$@"',
  };
  const project = withCommand(files, 'sh box.sh {files}');
  expect((await project.gate.apply(edit(pytest.caller, '* d', '* d * 1'))).outcome).toBe('kept');
  await project.gate.stop();
  expect(project.read('../calls')).toBe(`2 ${odd}\n0 \n`);
  expect((await project.gate.apply(edit(pytest.caller, '* 1', '* 2'))).outcome).toBe('reverted');
});

test('each of several commands judges its own paths, and the stop runs them all', async () => {
  const { gate, write } = withCommand({ ...pytest.files, ...scripted }, [
    { command: 'pytest', paths: ['*.py'] },
    { command: 'sh check.sh', paths: ['*.txt'] },
  ]);
  expect((await gate.apply(pytest.breaking)).text).toContain('volume_of_a_box');
  expect((await gate.apply(edit('a.txt', 'two', 'BAD'))).text).toContain('a file is bad');
  expect((await gate.apply({ path: 'other.js', content: '1' })).text).toMatch(/^UNVERIFIED: no test runner/);
  write('a.txt', 'BAD');
  expect((await gate.check()).text).toContain('a file is bad');
});

test.each([
  ['justfile', 'test:\n  sh check.sh\n'],
  ['Taskfile.yml', 'version: "3"\ntasks:\n  test:\n    sources: [check.sh]\n    cmd: sh check.sh\n'],
])('the recipe of a %s that calls no known tool is judged as a whole', async (name, text) => {
  const { gate } = gatedProject({ ...scripted, 'keepgreen.json': '{}', '.gitignore': '.task\n', [name]: text });
  expect((await gate.apply(edit('a.txt', 'two', 'too'))).outcome).toBe('kept');
  expect((await gate.apply(edit('a.txt', 'one', 'BAD'))).outcome).toBe('reverted');
});
