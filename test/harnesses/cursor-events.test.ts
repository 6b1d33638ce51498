// Cursor needs an account, so these are its events as @cursor/sdk builds them, sent to Claude Code's hook.

import { expect, test } from 'vitest';
import { harnessProject } from './support.ts';

function cursorProject() {
  const project = harnessProject();
  async function send(hook_event_name, fields = {}, flags = []) {
    const common = { conversation_id: 'c1', cursor_version: '1.5.3', workspace_roots: [project.root] };
    const input = JSON.stringify({ hook_event_name, ...common, transcript_path: null, ...fields });
    const { stdout } = await project.cli(['hook', 'claude-code', ...flags], { input, reject: true });
    return JSON.parse(stdout || '{}');
  }
  return { ...project, send };
}

test('Cursor is briefed, and a write that breaks a test is reverted', async () => {
  const { send, path, read, write } = cursorProject();
  expect(await send('sessionStart')).toEqual({ additional_context: expect.stringContaining('keepgreen tests') });
  const call = { tool_name: 'Write', tool_input: { file_path: path('b.txt'), content: 'BAD' }, tool_use_id: '1' };
  expect(await send('preToolUse', call)).toEqual({});
  write('b.txt', 'BAD');
  expect(await send('postToolUse', { ...call, tool_output: '{"success":true}', duration: 3 })).toEqual({
    additional_context: expect.stringContaining('REVERTED'),
  });
  expect(read('b.txt')).toBe('four\n');
});

test('a command whose end Cursor never tells is looked at by one of the two stop hooks, unless the turn was aborted', async () => {
  const { send, write } = cursorProject();
  await send('preToolUse', { tool_name: 'Shell', tool_input: { command: 'sh gen.sh' }, cwd: '', tool_use_id: '1' });
  write('b.txt', 'BAD');
  const completed = { status: 'completed', loop_count: 0 };
  expect(await send('stop', { status: 'aborted' }, ['--stop=wait'])).toEqual({});
  expect(await send('stop', completed, ['--stop=wake'])).toEqual({});
  expect((await send('stop', completed, ['--stop=wait'])).followup_message).toContain('NOT DONE');
  expect((await send('stop', completed, ['--stop=wait'])).followup_message).toContain('Tell the user');
  expect(await send('stop', completed, ['--stop=wait'])).toEqual({});
});
