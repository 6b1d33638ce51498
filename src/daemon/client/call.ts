// Every hook pays for what this file imports.

import type { Environment } from '../../system/process.ts';
import type { Terminal } from '../../system/terminal.ts';
import type { CallRequest, DaemonRequest } from '../protocol.ts';
import { currentBuild, currentRealm, type Registration } from '../registration.ts';
import { Connection, type Outcome } from './connection.ts';

/** Has the registered daemon serve a request, after starting or replacing it if need be. */
export async function askDaemon(
  registration: Registration,
  request: CallRequest | { type: 'hello' },
  terminal?: Terminal,
): Promise<Outcome> {
  for (let attempt = 0; attempt < 2; attempt++) {
    const build = currentBuild();
    const connection = await reach(registration, build).catch(() => undefined);
    if (!connection) break;
    const onRequest = (request: DaemonRequest): void => terminal && void answerRequest(connection, request, terminal);
    const isNear = connection.address.realm === currentRealm();
    const outcome: Outcome = isNear ? await connection.ask({ ...request, build }, onRequest) : { type: 'declined' };
    if (outcome.type === 'done' && !terminal?.isAbandoned) {
      terminal?.out(outcome.out);
      terminal?.err(outcome.err);
      // The daemon hangs up, which the client need not wait for.
      connection.send({ type: 'heard' });
    } else {
      connection.close();
    }
    if (outcome.type !== 'outdated') return outcome;
  }
  return { type: 'declined' };
}

async function reach(registration: Registration, build: string): Promise<Connection | undefined> {
  const address = registration.address();
  const connection = address && (await Connection.open(address));
  if (connection) return connection;
  registration.remove(address);
  const { launchDaemon } = await import('./launch.ts');
  return launchDaemon(registration, build);
}

async function answerRequest(connection: Connection, request: DaemonRequest, terminal: Terminal): Promise<void> {
  if (request.type === 'read') connection.send({ type: 'input', text: await terminal.read(request.limit) });
  else connection.send({ type: 'ran', code: await terminal.run(request.argv, request.cwd, request.output) });
}

/** A daemon that was started by a test of the gate's own run would be killed with that run. */
export function isDaemonAllowed(env: Environment): boolean {
  return env.KEEPGREEN_DAEMON !== '0' && !env.KEEPGREEN_TREE;
}
