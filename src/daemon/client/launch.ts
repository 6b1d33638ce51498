import { spawn } from 'node:child_process';
import { closeSync, fstatSync, openSync, statSync, writeSync } from 'node:fs';
import { parse } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { daemonPath } from '../../system/installation.ts';
import type { Registration } from '../registration.ts';
import { Connection } from './connection.ts';

const START_LIMIT_MS = 10_000;
const POLL_MS = 5;
/** Where a daemon cannot start, as in a sandbox without sockets, not every call should pay for trying. */
const RETRY_MS = 60_000;

/** Starts a daemon, and connects to whichever registers first. Why one failed is in the registration's `log` file. */
export async function launchDaemon(registration: Registration, build: string): Promise<Connection | undefined> {
  const logPath = registration.pathOf('log');
  const earlier = statSync(logPath, { throwIfNoEntry: false });
  if (earlier && earlier.size > 0 && Date.now() - earlier.mtimeMs < RETRY_MS) return undefined;
  registration.prepare();
  const log = openSync(logPath, 'w', 0o600);
  // The caller's NODE_OPTIONS are meant for its tests, and reach them with each call.
  const { NODE_OPTIONS: _, ...env } = process.env;
  const child = spawn(process.execPath, [daemonPath, registration.home, registration.root, build], {
    // It must keep neither the caller's folder busy nor the caller's pipes open.
    cwd: parse(process.execPath).root,
    stdio: ['ignore', 'ignore', log],
    env,
    detached: true,
    windowsHide: true,
  });
  child.on('error', () => {}).unref();
  try {
    for (const deadline = Date.now() + START_LIMIT_MS; Date.now() < deadline; await delay(POLL_MS)) {
      const isOver = child.pid === undefined || child.exitCode !== null || child.signalCode !== null;
      const address = registration.address();
      const connection = address && (await Connection.open(address));
      if (connection || child.exitCode === 0) return connection;
      if (isOver) break;
    }
    child.kill('SIGKILL');
    if (fstatSync(log).size === 0) writeSync(log, 'it did not answer\n');
    return undefined;
  } finally {
    closeSync(log);
  }
}
