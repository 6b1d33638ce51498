#!/usr/bin/env node
// The thin client. It hands a call to the daemon, and loads the gate only if it has to serve the call itself.

import { callDaemon, type Service } from '../daemon/client/call.ts';
import { isDaemonAllowed } from '../daemon/client/switch.ts';
import { Registration } from '../daemon/registration.ts';
import { daemonFolderFor } from './route.ts';
import { Streams } from './streams.ts';

void serve(process.argv.slice(2));

async function serve(argv: readonly string[]): Promise<void> {
  const streams = new Streams();
  const changeId = newChangeId();
  const service = await tryDaemon(argv, changeId, streams).catch((): Service => ({ ended: 'lost' }));
  if (service.ended === 'served') process.exit(service.code);
  const { main } = await import('./main.ts');
  process.exitCode = await main(argv, streams, { changeId, isRepeat: service.ended === 'lost' });
}

async function tryDaemon(argv: readonly string[], changeId: string, streams: Streams): Promise<Service> {
  const { env } = process;
  const folder = isDaemonAllowed(env) ? daemonFolderFor(argv) : undefined;
  if (folder === undefined) return { ended: 'unserved' };
  const caller = { cwd: process.cwd(), env, umask: process.umask(), isInteractive: streams.isInteractive };
  return callDaemon(Registration.at(folder, env), { type: 'call', argv, changeId, ...caller }, streams);
}

/** A UUID. It has to be unique but not secret, so it is not worth loading `node:crypto`. */
function newChangeId(): string {
  return 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, () => Math.floor(Math.random() * 16).toString(16));
}
