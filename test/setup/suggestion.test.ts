import { expect, test } from 'vitest';
import { gatedProject } from '../support/gated.ts';

const INIT = ['init', '--yes', '--harness', 'claude-code'];
const workflow = (steps) => ({ '.github/workflows/ci.yml': `jobs:\n  ci:\n    steps:\n${steps}` });

function open(files) {
  const project = gatedProject({ 'run-tests.sh': 'touch ran', ...files }, { git: true });
  const init = async (...more) =>
    (await project.cli([...INIT, ...more], { env: { HOME: project.outside('home') } })).stdout;
  return { ...project, init };
}

test.each([
  ['zig build test', workflow('      - run: pip install -r tests.txt\n      - run: zig build test\n')],
  ['cd app && mix test', workflow('      - run: mix test\n        working-directory: app\n')],
  ['sh run-tests.sh', { 'README.md': 'See `tests`.\r\n\r\n```sh\r\n$ cd tests\r\n$ sh run-tests.sh\r\n```\r\n' }],
])('init suggests `%s`, and neither saves nor runs it unasked', async (command, files) => {
  const project = open(files);
  expect(await project.init()).toContain(`init --test-command '${command}'`);
  expect([project.exists('keepgreen.json'), project.exists('ran')]).toEqual([false, false]);
});

test('a command that only CI can fill in is not suggested', async () => {
  const project = open(workflow('      - run: mix test $PARTITION\n'));
  expect(await project.init()).not.toContain('--test-command');
});

test('--test-command is saved beside the other settings, and run', async () => {
  const project = open({ 'keepgreen.json': '{\n  // Ours is slow.\n  "timeoutSeconds": 99\n}\n' });
  expect(await project.init('--test-command', 'sh run-tests.sh')).toMatch(/^KEPT: /m);
  expect(project.read('keepgreen.json')).toBe(
    '{\n  // Ours is slow.\n  "timeoutSeconds": 99,\n  "testCommand": "sh run-tests.sh"\n}\n',
  );
});

test('--test-command is refused beside --user, which has no project to save it in', async () => {
  const project = open({});
  const env = { HOME: project.outside('home') };
  const { exitCode, all } = await project.cli([...INIT, '--user', '--test-command', 'true'], { env, all: true });
  expect([exitCode, all]).toEqual([2, expect.stringContaining('Give only one of them')]);
});
