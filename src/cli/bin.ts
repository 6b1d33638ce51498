#!/usr/bin/env node
// The thin client. It hands a call to the daemon, and loads the gate only if it has to serve the call itself.

import { askDaemon, isDaemonAllowed } from '../daemon/client/call.ts';
import type { Outcome } from '../daemon/client/connection.ts';
import { Registration } from '../daemon/registration.ts';
import { daemonFolderFor } from './route.ts';
import { Streams } from './streams.ts';

void serve(process.argv.slice(2));

async function serve(argv: readonly string[]): Promise<void> {
  const streams = new Streams();
  const [changeId, began] = [newChangeId(), Date.now()];
  const outcome = await tryDaemon(argv, changeId, streams).catch((): Outcome => ({ type: 'lost' }));
  if (outcome.type === 'done') process.exit(outcome.code);
  const { dispatch } = await import('./dispatch.ts');
  // The harness's clock has run since the first attempt.
  const again = outcome.type === 'lost' && { isResent: true, began };
  process.exitCode = await dispatch(argv, streams, { changeId, ...again });
}

async function tryDaemon(argv: readonly string[], changeId: string, streams: Streams): Promise<Outcome> {
  const { cwd, env, isInteractive } = streams;
  const folder = isDaemonAllowed(env) ? daemonFolderFor(argv) : undefined;
  if (folder === undefined) return { type: 'declined' };
  const caller = { cwd, env, umask: process.umask(), isInteractive };
  return askDaemon(Registration.at(folder, env), { type: 'call', argv, changeId, ...caller }, streams);
}

/** A UUID. It has to be unique but not secret, so it is not worth loading `node:crypto`. */
function newChangeId(): string {
  return 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, () => Math.floor(Math.random() * 16).toString(16));
}
