import * as fs from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { Registration } from '../../src/daemon/registration.ts';
import { isAlive } from '../../src/system/process-tree.ts';
import { gatedProject } from '../support/gated.ts';

export const GOOD = { path: 'value.txt', content: 'good, and better\n' };
export const BAD = { path: 'value.txt', content: 'bad\n' };

/** The test notes who started it and how. While `pause` exists, a run on a bad value says `started` and waits. */
const FILES = {
  'keepgreen.json': JSON.stringify({ testCommand: 'sh check.sh' }),
  'check.sh': `echo "$FLAVOUR $(umask)" > ../seen
grep -q good value.txt && exit 0
touch ../started
while [ -e ../pause ]; do sleep 0.05; done
exit 1
`,
  'value.txt': 'good\n',
};

export const until = (condition) => expect.poll(condition, { timeout: 60_000, interval: 20 }).toBeTruthy();
export const untilGone = (pid) => until(() => !isAlive(pid));

/** A project with the daemon on, and an installation of its own, which no other build replaces. */
export function servedProject({ files = FILES, env: extraEnv = {}, state = 'state' } = {}) {
  const project = gatedProject(files);
  const { outside, root } = project;
  const installation = outside('keepgreen');
  fs.cpSync('dist', join(installation, 'dist'), { recursive: true });
  fs.cpSync('package.json', join(installation, 'package.json'));
  const env = { ...project.env, KEEPGREEN_DAEMON: '1', KEEPGREEN_HOME: outside(state), ...extraEnv };
  const program = join(installation, 'dist/keepgreen.cjs');
  const cli = (args, { umask = '022', ...options } = {}) =>
    execa('sh', ['-c', `umask ${umask} && exec "$@"`, 'sh', process.execPath, program, ...args], {
      cwd: root,
      input: '',
      reject: false,
      ...options,
      env: { ...env, ...options.env },
      extendEnv: false,
    });
  const registration = Registration.at(root, env);
  onTestFinished(async () => {
    fs.rmSync(outside('pause'), { force: true });
    if (registration.address()) await cli(['daemon', 'stop']);
  });
  const apply = (change, options) => cli(['apply'], { input: JSON.stringify(change), ...options });
  return {
    ...project,
    env,
    cli,
    registration,
    apply,
    daemonScript: join(installation, 'dist/daemon.js'),
    start: async () => JSON.parse((await cli(['daemon', 'start', '--json'])).stdout).pid,
    /** Makes a call, and returns once its tests are running. They go on after `release`. */
    async paused(call) {
      fs.rmSync(outside('started'), { force: true });
      project.write(outside('pause'), '');
      const pending = call();
      await until(() => project.exists(outside('started')));
      return { pending, release: () => fs.rmSync(outside('pause')) };
    },
  };
}
