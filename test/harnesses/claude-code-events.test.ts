// Events that the installed Claude Code does not send in a headless run.

import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { CLAUDE_CODE_SUBSCRIPTIONS } from '../../src/harnesses/claude-code/event.ts';
import { harnessProject, todo } from './support.ts';

function hookedProject() {
  const project = harnessProject();
  const send = async (event, more = {}) =>
    JSON.stringify(await project.hook(event, { transcript_path: project.outside('log'), ...more }));
  const breakWith = async (tool_name, tool_input) => {
    const call = { tool_name, tool_input, tool_use_id: crypto.randomUUID() };
    await send('PreToolUse', call);
    project.write('a.txt', `BAD ${call.tool_use_id}`);
    return send('PostToolUse', call);
  };
  return { ...project, send, breakWith };
}

test('the example settings list every event that the gate needs', () => {
  const { hooks } = JSON.parse(fs.readFileSync('settings.example.json', 'utf8'));
  const listed = Object.entries(hooks).map(([event, [group]]) => ({
    event,
    matcher: group.matcher,
    timeoutSeconds: group.hooks[0].timeout,
  }));
  expect(listed).toEqual(CLAUDE_CODE_SUBSCRIPTIONS.map((one) => ({ ...one, timeoutSeconds: 600 })));
});

test('a verdict that no batch came for is given with the next message of the model', async () => {
  const project = hookedProject();
  const call = { tool_name: 'Write', tool_input: { file_path: 'a.txt' }, tool_use_id: 'first' };
  await project.send('PreToolUse', call);
  project.write('a.txt', 'BAD');
  expect(await project.send('PostToolUse', call)).toBe('{}');
  const entries = ['first', 'second'].map((id) => JSON.stringify({ message: { id, content: [{ id }] } }));
  fs.writeFileSync(project.outside('log'), `${entries.join('\n')}\n{"half a li`);
  expect(await project.breakWith('Write', { file_path: 'a.txt' })).toContain('REVERTED');
});

test('a verdict that no batch came for is given at Stop, and later ones at once', async () => {
  const { breakWith, send } = hookedProject();
  expect(await breakWith('Write', { file_path: 'a.txt' })).toBe('{}');
  expect(await send('Stop')).toMatch(/"block".*REVERTED/);
  expect(await breakWith('Write', { file_path: 'a.txt' })).toContain('REVERTED');
});

test.each([
  ['mcp__files__write_file', { path: 'a.txt' }, true],
  ['mcp__files__read_file', { path: 'a.txt' }, false],
  ['mcp__tracker__create_issue', { title: 'a.txt' }, false],
  ['mcp__keepgreen__edit', { path: 'a.txt' }, false],
])('%s with %j is judged: %s', async (tool, input, isJudged) => {
  const { breakWith, send } = hookedProject();
  await breakWith(tool, input);
  expect((await send('PostToolBatch')).includes('REVERTED')).toBe(isJudged);
});

test('open items of a TodoWrite list, in any order, are named after a compaction', async () => {
  const { send } = hookedProject();
  const todos = [todo('Paint', 'pending'), todo('Sand', 'completed'), todo('long '.repeat(200), 'in_progress')];
  await send('PostToolUse', { tool_name: 'TodoWrite', tool_input: { todos } });
  expect(await send('SessionStart', { source: 'compact' })).toContain('Open todos: Paint; long');
});

test('open tasks are named at Stop, whichever agent updated them', async () => {
  const { send } = hookedProject();
  for (const subject of ['Sand', 'Paint', 'Wax']) {
    const tool_response = { task: { id: subject } };
    await send('PostToolUse', { tool_name: 'TaskCreate', tool_input: { subject }, tool_response });
  }
  for (const [taskId, status] of [
    ['Sand', 'completed'],
    ['Wax', 'deleted'],
  ]) {
    const tool_response = { success: true, taskId };
    await send('PostToolUse', {
      agent_id: 'a',
      tool_name: 'TaskUpdate',
      tool_input: { taskId, status },
      tool_response,
    });
  }
  expect(await send('Stop')).toContain('Open todos: Paint.');
});

test('a command in the PowerShell tool is judged, and a commit there waits for the verdict', async () => {
  const { breakWith, send } = hookedProject();
  await breakWith('PowerShell', { command: 'Set-Content .\\a.txt BAD' });
  const tool_input = { command: 'git add -A; if ($?) { git commit -m work }' };
  expect(await send('PreToolUse', { tool_name: 'PowerShell', tool_input })).toMatch(/"deny".*REVERTED/);
});

test.each([
  [{ '../claude/settings.json': true }, false],
  [{ '.claude/settings.json': true }, false],
  [{ '.claude/settings.json': true, '.claude/settings.local.json': false }, true],
])('with the sandbox set as %j, a verdict offers a command: %s', async (settings, isOffered) => {
  const { breakWith, cli, send, write } = hookedProject();
  await cli(['trust', '--unsandboxed']);
  for (const [file, enabled] of Object.entries(settings)) write(file, JSON.stringify({ sandbox: { enabled } }));
  await breakWith('Write', { file_path: 'a.txt' });
  expect(await send('PostToolBatch')).toMatch(isOffered ? / resume \w{8}/ : /Send the same change again/);
});

test("the stop looks at what a Monitor's command did after its call had ended", async () => {
  const { send, write } = hookedProject();
  const call = { tool_name: 'Monitor', tool_input: { command: 'sh watch.sh' }, tool_use_id: 'first' };
  for (const event of ['PreToolUse', 'PostToolUse']) await send(event, call);
  await send('PostToolBatch', { tool_calls: [call] });
  write('a.txt', 'BAD');
  expect(await send('Stop')).toMatch(/"block".*NOT DONE/);
});

test.each([
  ['ToolOfNextYear', true],
  ['mcp__shell__run', true],
  ['mcp__docs__search_pages', false],
  ['Grep', false],
])('after %s, the stop looks: %s', async (tool_name, looks) => {
  const { send, write } = hookedProject();
  write('a.txt', 'BAD');
  await send('PostToolBatch', { tool_calls: [{ tool_name, tool_input: {} }] });
  expect((await send('Stop')).includes('NOT DONE')).toBe(looks);
});

test('an unknown tool that has changed no file causes no run, even where the suite is red', async () => {
  const { send, write } = hookedProject();
  const useTool = () => send('PostToolBatch', { tool_calls: [{ tool_name: 'mcp__chat__post', tool_input: {} }] });
  write('a.txt', 'BAD');
  await send('SessionStart');
  await useTool();
  expect(await send('Stop')).toBe('{}');
  write('b.txt', 'new');
  await useTool();
  expect(await send('Stop')).toContain('NOT DONE');
});

test('the person is shown a revert and no kept edit, and the status line repeats the receipt', async () => {
  const { breakWith, cli, hook, send, write } = hookedProject();
  await breakWith('Write', { file_path: 'a.txt' });
  expect((await hook('PostToolBatch')).systemMessage).toMatch(/^keepgreen: REVERTED/);
  const call = { tool_name: 'Write', tool_input: { file_path: 'a.txt' }, tool_use_id: 'good' };
  await send('PreToolUse', call);
  write('a.txt', 'fine');
  await send('PostToolUse', call);
  expect(Object.keys(await hook('PostToolBatch'))).toEqual(['hookSpecificOutput']);
  const input = JSON.stringify({ hook_event_name: 'Stop', session_id: 's1', cwd: '.' });
  await Promise.all(['wait', 'wake'].map((part) => cli(['hook', 'claude-code', `--stop=${part}`], { input })));
  expect((await cli(['statusline', '--session', 's1'])).stdout).toMatch(/^keepgreen: sh check.sh passes/);
});

test("a receipt that a terminal could not show wakes nobody, and comes with the person's next message", async () => {
  const { cli, hook, send, write } = hookedProject();
  const call = { tool_name: 'Write', tool_input: { file_path: 'a.txt' }, tool_use_id: 'good' };
  await send('PreToolUse', call);
  write('a.txt', 'fine');
  await send('PostToolUse', call);
  const input = JSON.stringify({ hook_event_name: 'Stop', session_id: 's1', cwd: '.' });
  const env = { CLAUDE_CODE_ENTRYPOINT: 'cli' };
  expect(await cli(['hook', 'claude-code', '--stop=wake'], { input, env })).toMatchObject({ exitCode: 0, stdout: '' });
  expect((await hook('UserPromptSubmit')).systemMessage).toBe('keepgreen: sh check.sh passes.');
  expect(await hook('UserPromptSubmit')).toEqual({});
});

test('a step that the person interrupted is judged with their next message', async () => {
  const { breakWith, send } = hookedProject();
  await breakWith('Write', { file_path: 'a.txt' });
  expect(await send('UserPromptSubmit')).toMatch(/"additionalContext":"REVERTED/);
  expect(await send('UserPromptSubmit')).toBe('{}');
});
