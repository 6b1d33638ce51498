// The hook server and the command hooks, with this process in the place of Claude Code.

import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { unlessServed } from '../../src/harnesses/claude-code/server/handover.ts';
import { harnessProject, PACKAGE } from './support.ts';

async function session({ serverEnv = {}, serverArgs = [], files = {} } = {}) {
  const project = harnessProject(files);
  const env = { ...project.env, CLAUDE_PID: String(process.pid), CLAUDE_CODE_SESSION_ID: 'one' };
  const common = { session_id: 'one', cwd: project.root };
  const place = { cwd: project.root, extendEnv: false };
  const program = (name) => join(PACKAGE, 'dist', name);
  const command = async (hook_event_name, ...args) => {
    const options = { ...place, env, input: JSON.stringify({ ...common, hook_event_name }) };
    return (await execa('node', [program('keepgreen.cjs'), 'hook', 'claude-code', ...args], options)).stdout;
  };
  await command('SessionStart', '--with-server');
  const server = execa('node', [program('hook-server.cjs'), ...serverArgs], {
    ...place,
    env: { ...env, ...serverEnv },
  });
  const hangUp = () => {
    server.stdin.end();
    return server;
  };
  onTestFinished(async () => void (await hangUp()));
  const lines = createInterface({ input: server.stdout });
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  const call = { tool_name: 'Edit', tool_use_id: 'call', tool_input: '{"file_path":"a.txt"}', tool_response: '' };
  const guarded = unlessServed('echo command', { trustedOnly: false });
  return {
    ...project,
    command,
    send,
    hangUp,
    async hook(hook_event_name) {
      send({
        id: 1,
        method: 'tools/call',
        params: { name: 'hook', arguments: { ...common, ...call, hook_event_name } },
      });
      return JSON.parse((await once(lines, 'line'))[0]).result.content[0].text;
    },
    runsCommand: async (script = guarded) =>
      (await execa('sh', ['-c', script], { ...place, env: { ...env, GUARDED: guarded }, input: '{}' })).stdout ===
      'command',
  };
}

test('the commands stand back only while the server has the session, and never for another harness', async () => {
  const { hook, runsCommand, hangUp } = await session();
  await hook('PostToolBatch');
  expect(await runsCommand()).toBe(true);
  await hook('PreToolUse');
  expect(await runsCommand()).toBe(false);
  expect(await runsCommand('sh -c "$GUARDED"; true')).toBe(true);
  await hangUp();
  expect(await runsCommand()).toBe(true);
});

test.each([
  ['has other variables than the commands', { serverEnv: { DATABASE_URL: 'other' } }],
  ['belongs to other wiring', { serverArgs: ['--trusted-only'] }],
])('a server that %s answers nothing', async (_, options) => {
  const { hook, runsCommand, write } = await session(options);
  await hook('PreToolUse');
  write('a.txt', 'BAD');
  await hook('PostToolUse');
  expect([await hook('PostToolBatch'), await runsCommand()]).toEqual(['', true]);
});

test('what a server took along unanswered meets the stop', async () => {
  const { hook, command, hangUp, write } = await session();
  await hook('PreToolUse');
  write('a.txt', 'BAD');
  await hangUp();
  await command('PostToolBatch');
  expect(JSON.parse(await command('Stop')).reason).toContain('a file is bad');
});

test('a revert whose hook was cancelled is told with the next answer', async () => {
  const check = 'if grep -q BAD a.txt; then until [ -e ../go ]; do touch ../waiting; sleep 0.05; done; exit 1; fi';
  const { hook, send, write, path } = await session({ files: { 'check.sh': check } });
  await hook('PreToolUse');
  write('a.txt', 'BAD');
  await hook('PostToolUse');
  const cancelled = hook('PostToolBatch');
  await expect.poll(() => fs.existsSync(path('../waiting')), { timeout: 30_000 }).toBe(true);
  send({ method: 'notifications/cancelled', params: { requestId: 1 } });
  fs.writeFileSync(path('../go'), '');
  await cancelled;
  await expect.poll(() => hook('PostToolBatch'), { timeout: 30_000 }).toContain('REVERTED');
});
