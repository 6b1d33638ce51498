// `steps` mode and todos in the real harnesses that write their own edits and have a list of their own.

import { expect, test } from 'vitest';
import { runCodex } from '../support/codex.ts';
import { runGeminiCli } from '../support/gemini-cli.ts';
import { installedProject } from '../support/installed.ts';
import { runOpenCode } from '../support/opencode.ts';
import { runQwenCode } from '../support/qwen-code.ts';
import { samples } from '../support/samples.ts';

const { files, source, caller, redTest } = samples.node;

const listWith = (key, more = {}) => [
  { id: '1', [key]: 'Sand', status: 'completed', ...more },
  { id: '2', [key]: 'Paint', status: 'in_progress', ...more },
];
const withoutIds = (list) => list.map(({ id: _, ...item }) => item);

const HARNESSES = {
  'gemini-cli': {
    run: runGeminiCli,
    write: (file_path, content) => ({ name: 'write_file', input: { file_path, content } }),
    list: { name: 'write_todos', input: { todos: withoutIds(listWith('description')) } },
  },
  codex: {
    run: runCodex,
    write: (path, content) => ({
      name: 'apply_patch',
      input: { patch: `*** Begin Patch\n*** Add File: ${path}\n${content.trim().replace(/^/gm, '+')}\n*** End Patch` },
    }),
    list: { name: 'update_plan', input: { plan: withoutIds(listWith('step')) } },
  },
  opencode: {
    run: runOpenCode,
    write: (filePath, content) => ({ name: 'write', input: { filePath, content } }),
    list: { name: 'todowrite', input: { todos: listWith('content', { priority: 'high' }) } },
  },
  'qwen-code': {
    run: runQwenCode,
    read: (file_path) => ({ name: 'read_file', input: { file_path } }),
    write: (file_path, content) => ({ name: 'write_file', input: { file_path, content } }),
    list: { name: 'todo_write', input: { todos: listWith('content') } },
  },
};

test.each(Object.keys(HARNESSES))('in %s, half a rename stays, and a red stop names the open todos', async (name) => {
  const { run, read, write, list } = HARNESSES[name];
  const project = installedProject({ ...files, 'keepgreen.json': '{"timeoutSeconds": 150}' }, { git: true });
  await project.cli(['init', '--yes', '--harness', name], { env: { HOME: project.outside('home') }, reject: true });
  const renamed = (path) => files[path].replace('area(', 'surface(');
  const { KEEPGREEN_HOME, KEEPGREEN_DAEMON } = project.env;
  const { told, output } = await run({
    cwd: project.root,
    env: { KEEPGREEN_HOME, KEEPGREEN_DAEMON },
    script: [
      [list, ...(read ? [source, caller].map((path) => read(project.path(path))) : [])],
      write(project.path(source), renamed(source)),
      write(project.path(caller), renamed(caller)),
      write(project.path(redTest.path), redTest.content),
    ],
  });
  const [, half, whole, , sentBack] = told;

  expect(half.text).toContain('HELD');
  expect(whole.text).toContain('OK');
  expect([project.read(source), project.read(caller)]).toEqual([renamed(source), renamed(caller)]);
  // OpenCode cannot be sent back, so the person is told.
  expect(name === 'opencode' ? output : sentBack.text).toMatch(/cube_of_two[\s\S]*Open todos: Paint/);
});
