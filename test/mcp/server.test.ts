import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { countTokens } from '../../bench/tokens/tokenizer.ts';
import { createGate } from '../../src/index.ts';
import { edit, gatedProject, PROGRAM } from '../support/gated.ts';
import { samples, scripted } from '../support/samples.ts';

const replace = (path, oldText, newText) => ({ path, edits: [{ oldText, newText }] });
const todos = [{ content: 'Fix it', status: 'pending', activeForm: 'Fixing it' }];
const sessionsOf = ({ env }) =>
  readdirSync(env.KEEPGREEN_HOME, { recursive: true }).filter((path) => /sessions.\w+$/.test(path));

async function connect({ root, env }, name = 'test') {
  const client = new Client({ name, version: '1' });
  const transport = new StdioClientTransport({ command: process.execPath, args: [PROGRAM, 'mcp'], cwd: root, env });
  await client.connect(transport);
  onTestFinished(() => client.close());
  async function call(name, input) {
    const { content, isError = false } = await client.callTool({ name, arguments: input });
    return { text: content[0].text, isError };
  }
  return { client, call, pid: transport.pid };
}

test('the tools are few and short, and the instructions teach hold', async () => {
  const { client } = await connect(gatedProject(scripted));
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name).join(' ')).toBe('edit check show hold resume abort undo todo_write todo_read');
  expect(countTokens(JSON.stringify(tools))).toBeLessThan(800);
  expect(client.getInstructions()).toContain("keepgreen's hold tool");
});

test('an edit of several files is reverted as one, shown, resumed and aborted', async () => {
  const project = gatedProject(scripted);
  const before = project.tree();
  const { call } = await connect(project);
  const reverted = await call('edit', {
    files: [replace('a.txt', 'two', 'BAD'), { path: 'new/c.txt', content: 'c\n' }],
  });
  expect(reverted.isError).toBe(true);
  expect(project.tree()).toEqual(before);

  const [, ref] = /keepgreen's resume tool, ref (\w{8})$/.exec(reverted.text);
  expect((await call('show', { ref })).text).toContain('+BAD');
  expect((await call('resume', { ref })).text).toMatch(/^HELD[\s\S]*keepgreen's abort tool/);
  expect((await call('check')).text).toMatch(/^RED/);
  expect((await call('abort')).text).toMatch(/^ABORTED/);
  expect(project.tree()).toEqual(before);
});

test('calls sent together are served in order: a hold, a diff and an undo', async () => {
  const project = gatedProject(scripted);
  const { call } = await connect(project);
  const diff = '--- a/b.txt\n+++ b/b.txt\n@@ -1 +1 @@\n-four\n+BAD\n';
  const replies = await Promise.all([call('hold'), call('edit', { diff }), call('undo')]);
  expect(replies.map(({ text }) => /^\w+/.exec(text)[0])).toEqual(['HOLD', 'HELD', 'UNDONE']);
  expect(project.read('b.txt')).toBe('four\n');
});

test('undo takes back the change that its ref names, and leaves a later one', async () => {
  const project = gatedProject(scripted);
  const { id } = await project.gate.apply(edit('a.txt', 'one', '1'));
  const { call } = await connect(project);
  await call('edit', { files: [replace('b.txt', 'four', '4')] });
  await call('undo', { ref: id.slice(0, 8) });
  expect([project.read('a.txt'), project.read('b.txt')]).toEqual([scripted['a.txt'], '4\n']);
});

test('nothing outside the project is written or read, by any route', async () => {
  const project = gatedProject(scripted, { git: true });
  writeFileSync(project.outside('secret.txt'), 'mine\n');
  symlinkSync(project.outside('secret.txt'), project.path('link.txt'));
  symlinkSync(project.outside('missing.txt'), project.path('dangling.txt'));
  symlinkSync(project.outside(''), project.path('up'));
  const before = project.tree();
  const { call } = await connect(project);
  const paths = [
    '../secret.txt',
    project.outside('secret.txt'),
    'link.txt',
    'dangling.txt',
    'up/secret.txt',
    'up/new/a.txt',
    '.git/config',
  ];
  const changes = [
    ...paths.map((path) => ({ files: [replace('a.txt', 'one', '1'), { path, content: 'yours\n' }] })),
    { files: [{ path: 'up/secret.txt', delete: true }] },
    { diff: '--- a/../secret.txt\n+++ b/../secret.txt\n@@ -1 +1 @@\n-mine\n+yours\n' },
    { diff: 'diff --git a/link.txt b/c.txt\nsimilarity index 100%\ncopy from link.txt\ncopy to c.txt\n' },
  ];
  for (const change of changes)
    expect(await call('edit', change), JSON.stringify(change)).toEqual({
      isError: true,
      text: expect.stringContaining('outside the project'),
    });
  expect(project.tree()).toEqual(before);
  expect(readFileSync(project.outside('secret.txt'), 'utf8')).toBe('mine\n');
});

test("another project's refs do not exist", async () => {
  const [project, other] = [gatedProject(scripted), gatedProject(scripted)];
  const { id } = await createGate({ cwd: other.root, env: project.env }).apply(edit('a.txt', 'two', 'BAD'));
  const { call } = await connect(project);
  for (const tool of ['show', 'resume', 'undo'])
    expect((await call(tool, { ref: id })).text).toContain('no change in this project');
  expect((await call('resume')).text).toContain('the shelf is empty');
  expect(other.read('a.txt')).not.toContain('BAD');
});

test('the home folder is refused as a project', async () => {
  const project = gatedProject({ 'notes.txt': '' });
  const { exitCode, stderr } = await project.cli(['mcp'], { env: { HOME: project.root } });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('--cwd')]);
});

test('a mistake in the input is answered in a sentence', async () => {
  const { call } = await connect(gatedProject(scripted));
  for (const [tool, input, said] of [
    ['edit', {}, 'either files or diff'],
    ['edit', { files: [{ path: 'a.txt' }] }, 'has nothing to do'],
    ['show', { page: 2 }, 'ref: '],
    ['todo_write', { todos: [{ ...todos[0], status: 'done' }] }, 'Item 1: status must be'],
  ])
    expect(await call(tool, input)).toEqual({ isError: true, text: expect.stringContaining(said) });
});

test('each connection has a list of its own, which goes when it hangs up or is ended by a signal', async () => {
  const project = gatedProject(scripted);
  const [one, two] = await Promise.all([connect(project), connect(project)]);
  await one.call('todo_write', { todos });
  expect(JSON.parse((await one.call('todo_read')).text)).toEqual({ todos });
  expect(JSON.parse((await two.call('todo_read')).text)).toEqual({ todos: [] });
  await two.call('hold');
  expect(sessionsOf(project)).toHaveLength(2);

  await one.client.close();
  process.kill(two.pid, 'SIGTERM');
  await expect.poll(() => sessionsOf(project), { timeout: 60_000 }).toEqual([]);
});

test('a server with a warm runner answers its last call and exits when its input ends', async () => {
  const { files, harmless } = samples.vitest;
  const project = gatedProject(files);
  const request = {
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: { name: 'edit', arguments: { files: [harmless] } },
  };
  const { exitCode, stdout } = await project.cli(['mcp'], { input: `${JSON.stringify(request)}\n` });
  expect([exitCode, JSON.parse(stdout).result.content[0].text]).toEqual([0, expect.stringMatching(/^OK: tests pass/)]);
  expect(sessionsOf(project)).toEqual([]);
});

test('a large edit is answered, and one past the limit is refused while the server goes on', async () => {
  const project = gatedProject(scripted);
  const { call } = await connect(project);
  const write = (size) => call('edit', { files: [{ path: 'big.dat', content: 'x'.repeat(size) }] });
  expect((await write(12e6)).isError).toBe(false);
  await expect(write(140e6)).rejects.toThrow('over 128 MB');
  expect((await call('edit', { files: [replace('a.txt', 'one', '1')] })).isError).toBe(false);
  expect(project.read('big.dat')).toHaveLength(12e6);
});

test('under a harness that sandboxes its shell, no test runs outside a sandbox', async () => {
  const project = gatedProject({ ...scripted, 'check.sh': 'touch ../ran' });
  const env = { ...project.env, CODEX_HOME: project.outside('codex') };
  const { call } = await connect({ ...project, env }, 'codex-mcp-client');
  await call('edit', { files: [replace('a.txt', 'two', 'dos')] });
  expect([project.read('a.txt'), project.exists('../ran')]).toEqual([expect.stringContaining('dos'), false]);
});
