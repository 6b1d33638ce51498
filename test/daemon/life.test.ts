import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { daemonState } from '../../src/daemon/client/control.ts';
import { isAlive } from '../../src/system/process-tree.ts';
import { BAD, GOOD, servedProject, until, untilGone } from './support.ts';

test('the first call starts a private daemon, which serves the next and stops when told', async () => {
  const { apply, cli, env, registration, root } = servedProject();
  expect(await apply(BAD)).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/^REVERTED/) });
  const { pid, socket } = registration.address();
  expect(fs.statSync(socket).mode & 0o077).toBe(0);
  expect((await apply(GOOD)).stdout).toMatch(/^KEPT: sh check.sh passes/);
  expect(await daemonState({ cwd: root, env })).toEqual({ running: true, pid, version: expect.any(String) });

  expect((await cli(['daemon', 'stop'])).stdout).toBe('The daemon has stopped.');
  await untilGone(pid);
  expect(fs.existsSync(socket)).toBe(false);
  expect(await cli(['daemon', 'stop'])).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
});

test('uninstall stops it, and says what stays', async () => {
  const { apply, cli, outside, registration } = servedProject();
  const atHome = { env: { HOME: outside('home') }, reject: true };
  await cli(['init', '--yes', '--harness', 'qwen-code'], atHome);
  await apply(GOOD);
  const { pid } = registration.address();
  expect((await cli(['uninstall', '--yes'], atHome)).stdout).toContain('keepgreen.json stays');
  await untilGone(pid);
});

test('calls that come at once end up with one daemon', async () => {
  const { cli, registration } = servedProject();
  const calls = await Promise.all(['a', 'b', 'c'].map((name) => cli(['hold', '--session', name])));
  expect(calls.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
  await until(() => fs.readdirSync(registration.folder).filter((name) => name.endsWith('.sock')).length === 1);
});

test('none is started when it is switched off, from a test that the gate runs, or for a cold command', async () => {
  const { apply, cli, registration } = servedProject();
  expect((await apply(BAD, { env: { KEEPGREEN_DAEMON: '0' } })).exitCode).toBe(1);
  expect((await apply(GOOD, { env: { KEEPGREEN_TREE: 'outer' } })).stdout).toMatch(/^KEPT/);
  await cli(['apply', '--help']);
  expect(registration.address()).toBeUndefined();
});

test("each call has its caller's folder, environment and umask", async () => {
  const { apply, outside, path, read, start } = servedProject();
  await start();
  await apply(GOOD, { env: { FLAVOUR: 'lemon' } });
  expect(read(outside('seen'))).toBe('lemon 0022\n');
  fs.mkdirSync(path('notes'));
  await apply({ path: 'new.txt', content: '' }, { cwd: path('notes'), umask: '077' });
  expect(read(outside('seen'))).toBe(' 0077\n');
  expect(fs.statSync(path('notes/new.txt')).mode & 0o777).toBe(0o600);
});

test("exec runs its command on the client's streams", async () => {
  const { cli } = servedProject();
  const result = await cli(['exec', '--', 'sh', '-c', 'cat; echo oops >&2; exit 7'], { input: 'typed' });
  expect(result).toMatchObject({ exitCode: 7, stdout: 'typed', stderr: 'oops' });
});

test('a state folder whose path is too long for a socket still gets a daemon', async () => {
  const { apply, registration } = servedProject({ state: 'long'.repeat(40) });
  await apply(GOOD);
  expect(isAlive(registration.address().pid)).toBe(true);
});

test('it leaves when idle, and when its project or state folder is gone', async () => {
  const projects = [servedProject({ env: { KEEPGREEN_IDLE_SECONDS: '2' } }), servedProject(), servedProject()];
  const pids = await Promise.all(projects.map(({ start }) => start()));
  const [, rootless, homeless] = projects;
  fs.rmSync(rootless.root, { recursive: true });
  fs.rmSync(homeless.env.KEEPGREEN_HOME, { recursive: true });
  for (const pid of pids.filter(Boolean)) await untilGone(pid);
  expect(pids.slice(1)).toEqual([expect.any(Number), expect.any(Number)]);
  expect(fs.existsSync(homeless.env.KEEPGREEN_HOME)).toBe(false);
});

test('a new build replaces it, and the call under way is still answered by the old', async () => {
  const { apply, daemonScript, paused, start } = servedProject();
  const old = await start();
  const { pending, release } = await paused(() => apply(BAD));
  fs.appendFileSync(daemonScript, '\n');
  expect(await start()).not.toBe(old);
  expect(isAlive(old)).toBe(true);
  release();
  expect((await pending).stdout).toMatch(/^REVERTED/);
  await untilGone(old);
});
