import { expect, test } from 'vitest';
import { COMMANDS } from '../../src/cli/commands/list.ts';
import { edit, gatedProject } from '../support/gated.ts';
import { scripted } from '../support/samples.ts';

test('every listed command has an example of itself', () => {
  for (const { name, example } of COMMANDS.filter(({ summary }) => summary))
    expect(example).toContain(`keepgreen ${name}`);
});

test('--help explains a command, and does not run it', async () => {
  const { stdout, exitCode } = await gatedProject(scripted).cli(['undo', '--help']);
  expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/^Usage: keepgreen undo.*--cwd.*Example:/s)]);
});

test.each([
  [['frobnicate'], 'no command "frobnicate"'],
  [['apply', '--jsn'], "'--jsn'"],
  [['hold', 'on'], 'unexpected argument "on"'],
  [['exec'], 'needs a command'],
  [['check', '--cwd', 'nowhere'], 'nowhere is not a folder'],
])('%j is refused with its cause', async (args, cause) => {
  const { exitCode, stderr } = await gatedProject(scripted).cli(args);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(cause)]);
});

test('apply exits 0, 1 or 2 for a change that is kept, reverted or rejected', async () => {
  const { cli } = gatedProject(scripted);
  const codes = [];
  for (const change of [edit('a.txt', 'one', '1'), edit('a.txt', 'two', 'BAD'), edit('a.txt', 'nine', '9')]) {
    codes.push((await cli(['apply'], { input: JSON.stringify(change) })).exitCode);
  }
  expect(codes).toEqual([0, 1, 2]);
});

test("exec passes on the command's input, output and exit code, and keeps JSON apart", async () => {
  const { cli } = gatedProject(scripted);
  expect(await cli(['exec', '--', 'sh', '-c', 'cat; exit 7'], { input: 'piped' })).toMatchObject({
    stdout: 'piped',
    exitCode: 7,
  });
  const { stdout, stderr } = await cli(['exec', '--json', '--', 'sh', '-c', 'echo said; echo 4 > b.txt']);
  expect([JSON.parse(stdout), stderr]).toEqual([expect.objectContaining({ outcome: 'kept', exitCode: 0 }), 'said']);
  expect((await cli(['exec', '--', 'no-such-program'])).exitCode).toBe(127);
});

test('check exits 1 when the suite is red', async () => {
  const { exitCode, stdout } = await gatedProject({ ...scripted, 'a.txt': 'BAD' }).cli(['check']);
  expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/^RED .*a file is bad/s)]);
});
