// What a headless Copilot CLI that approves every call does not send.

import * as fs from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { harnessProject, initialisedProject } from './support.ts';

function hookedProject() {
  const project = harnessProject();
  const send = async (hook_event_name, second, fields, env = {}) => {
    const timestamp = new Date(1000 * second).toISOString();
    const input = JSON.stringify({ hook_event_name, session_id: 's', cwd: project.root, timestamp, ...fields });
    return project.cli(['hook', 'copilot-cli'], { input, env });
  };
  return { ...project, send };
}

const write = (path) => ({ tool_name: 'Write', tool_input: { path, file_text: 'BAD' } });
const bash = (command) => ({ tool_name: 'Bash', tool_input: { command } });

test('a step whose other call was denied is judged with the next', async () => {
  const project = hookedProject();
  await project.send('PreToolUse', 1, write('c.txt'));
  await project.send('PreToolUse', 1, write('denied.txt'));
  project.write('c.txt', 'BAD');
  await project.send('PostToolUse', 2, write('c.txt'));
  await project.send('PreToolUse', 3, bash('ls'));
  expect((await project.send('PostToolUse', 4, bash('ls'))).stdout).toContain('REVERTED');
  expect(project.exists('c.txt')).toBe(false);
});

test('a command that another hook has rewritten is judged', async () => {
  const project = hookedProject();
  await project.send('PreToolUse', 1, bash('prettier --write .'));
  project.write('a.txt', 'BAD');
  expect((await project.send('PostToolUse', 2, bash('rtk prettier --write .'))).stdout).toContain('REVERTED');
});

test('the stop tests what an unknown tool has changed, and a search causes no run', async () => {
  const project = hookedProject();
  await project.send('SessionStart', 1);
  project.write('a.txt', 'BAD');
  await project.send('PostToolUse', 2, { tool_name: 'Grep', tool_input: { pattern: 'BAD' } });
  expect((await project.send('Stop', 3)).stdout).toBe('');
  await project.send('PostToolUse', 4, { tool_name: 'files-save', tool_input: {} });
  expect((await project.send('Stop', 5)).stdout).toContain('NOT DONE');
});

test('a state folder that cannot be made denies no call', async () => {
  const project = hookedProject();
  const env = { KEEPGREEN_HOME: project.path('a.txt/state'), KEEPGREEN_DAEMON: '0' };
  const { exitCode, stdout } = await project.send('PreToolUse', 1, write('c.txt'), env);
  expect([exitCode, JSON.parse(stdout)]).toEqual([0, { additionalContext: expect.stringContaining('not tested') }]);
});

test('committed wiring denies no call before the dependencies are installed', async () => {
  const project = await initialisedProject('copilot-cli');
  fs.rmSync(project.path('node_modules/keepgreen'));
  const { command } = JSON.parse(project.read('.github/hooks/keepgreen-hooks.json')).hooks.PreToolUse[0].hooks[0];
  const { exitCode, stderr } = await execa('sh', ['-c', command], { cwd: project.root, input: '{}', reject: false });
  expect([exitCode, stderr]).toEqual([0, expect.stringContaining('Cannot find module')]);
});
