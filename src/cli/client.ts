// The thin client. It hands a call to the daemon, and loads the gate only if it has to serve the call itself.

import { resolve } from 'node:path';
import { askDaemon, isDaemonAllowed } from '../daemon/client/call.ts';
import type { Outcome } from '../daemon/client/connection.ts';
import { Registration } from '../daemon/registration.ts';
import type { Terminal } from '../system/terminal.ts';
import { daemonFolderFor } from './route.ts';

interface Served {
  code: number;
  isByDaemon: boolean;
}

/** Has one command line run, and gives its exit code. */
export async function callGate(argv: readonly string[], terminal: Terminal): Promise<Served> {
  if (!terminal.isInteractive) return serve(argv, terminal);
  const { withProgress } = await import('./dispatch.ts');
  return withProgress(argv, terminal, (shown) => serve(argv, shown));
}

async function serve(argv: readonly string[], terminal: Terminal): Promise<Served> {
  const [changeId, began] = [newChangeId(), Date.now()];
  const outcome = await tryDaemon(argv, changeId, terminal).catch((): Outcome => ({ type: 'lost' }));
  if (outcome.type === 'done') return { code: outcome.code, isByDaemon: true };
  const { dispatch } = await import('./dispatch.ts');
  // The harness's clock has run since the first attempt.
  const again = outcome.type === 'lost' && { isResent: true, began };
  return { code: await dispatch(argv, terminal, { changeId, ...again }), isByDaemon: false };
}

async function tryDaemon(argv: readonly string[], changeId: string, terminal: Terminal): Promise<Outcome> {
  const { cwd, env, isInteractive } = terminal;
  const folder = isDaemonAllowed(env) ? daemonFolderFor(argv) : undefined;
  if (folder === undefined) return { type: 'declined' };
  const caller = { cwd, env, umask: process.umask(), isInteractive };
  return askDaemon(Registration.at(resolve(cwd, folder), env), { type: 'call', argv, changeId, ...caller }, terminal);
}

/** A UUID. It has to be unique but not secret, so it is not worth loading `node:crypto`. */
function newChangeId(): string {
  return 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, () => Math.floor(Math.random() * 16).toString(16));
}
