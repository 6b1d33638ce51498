import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { apply } from '../../src/gate/operations/apply.ts';
import { undo } from '../../src/gate/operations/undo.ts';
import { openContext } from '../../src/sessions/context.ts';
import { isAlive } from '../../src/system/process-tree.ts';
import { BAD, GOOD, servedProject, until, untilGone } from './support.ts';

test.each([
  ['dies', 'SIGKILL'],
  ['is stuck', 'SIGSTOP'],
])('when the daemon %s while it holds the lock, the client gives the same verdict', async (_, signal) => {
  const { apply, paused, read, start } = servedProject();
  const pid = await start();
  const { pending, release } = await paused(() => apply({ path: 'value.txt', oldText: 'good', newText: 'bad' }));
  process.kill(pid, signal);
  release();
  expect(await pending).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/^REVERTED/) });
  expect(read('value.txt')).toBe('good\n');
  await untilGone(pid);
  expect(await start()).not.toBe(pid);
});

test("a daemon that dies during an exec's command does not have it run twice", async () => {
  const { cli, outside, read, start } = servedProject();
  const command = `echo ran >> ../runs; kill -9 ${await start()}; sleep 0.2; echo bad > value.txt`;
  expect((await cli(['exec', '--', 'sh', '-c', command])).stdout).toMatch(/^REVERTED/);
  expect([read(outside('runs')), read('value.txt')]).toEqual(['ran\n', 'good\n']);
});

test('a daemon that dies during a resume does not have a second change resumed', async () => {
  const { apply, cli, exists, paused, registration, read, root } = servedProject();
  await apply([BAD, { path: 'earlier.txt', content: '' }]);
  await apply(BAD);
  // On the tree that was judged, resume would run no test to pause in.
  fs.writeFileSync(`${root}/later.txt`, '');
  const { pending, release } = await paused(() => cli(['resume']));
  process.kill(registration.address().pid, 'SIGKILL');
  release();
  expect((await pending).stdout).toMatch(/^HELD/);
  expect([read('value.txt'), exists('earlier.txt')]).toEqual(['bad\n', false]);
});

test('an undo that is sent again takes back one change', async () => {
  const { env, read, root } = servedProject();
  const call = (extra) => openContext({ cwd: root, env, ...extra });
  await apply(call(), GOOD);
  await apply(call(), { path: 'value.txt', content: 'good, at last\n' });
  const first = await undo(call());
  expect(await undo(call({ changeId: first.id, isResent: true }))).toEqual(first);
  expect(read('value.txt')).toBe(GOOD.content);
});

test('when a daemon cannot start, calls are served without it, and `daemon start` says why', async () => {
  const { apply, cli, daemonScript } = servedProject();
  fs.writeFileSync(daemonScript, 'console.error("no sockets here"); process.exit(1);');
  expect(await apply(BAD)).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/^REVERTED/), stderr: '' });
  expect(await cli(['daemon', 'start'])).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('no sockets') });
});

test('a revert whose client went away is told with the next call', async () => {
  const { apply, cli, paused, read } = servedProject();
  const { pending, release } = await paused(() => apply(BAD));
  pending.kill('SIGKILL');
  await pending;
  release();
  await until(async () => (await cli(['exec', '--', 'true'])).stdout.includes('REVERTED'));
  expect(read('value.txt')).toBe('good\n');
});

test('a call with another umask is served in-process while the daemon is busy', async () => {
  const { cli, outside, path, registration, exists } = servedProject();
  const pending = cli(['exec', '--', 'sh', '-c', 'touch ../waiting; while [ -e ../waiting ]; do sleep 0.05; done']);
  await until(() => exists(outside('waiting')));
  const { pid } = registration.address();
  await cli(['apply'], { input: '{"path": "new.txt", "content": ""}', umask: '077' });
  fs.rmSync(outside('waiting'));
  await pending;
  expect([fs.statSync(path('new.txt')).mode & 0o777, registration.address().pid]).toEqual([0o600, pid]);
});

test('a daemon that misses its heartbeat because it is busy is waited for', async () => {
  const { apply, daemonScript, paused, registration, start } = servedProject();
  const busy = "process.on('SIGUSR2', () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 12_000));\n";
  fs.writeFileSync(daemonScript, busy + fs.readFileSync(daemonScript, 'utf8'));
  const pid = await start();
  const { pending, release } = await paused(() => apply(BAD));
  process.kill(pid, 'SIGUSR2');
  release();
  expect((await pending).stdout).toMatch(/^REVERTED/);
  expect([isAlive(pid), registration.address().pid]).toEqual([true, pid]);
});
