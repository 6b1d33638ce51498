// Every hook pays for what this file imports.

import type { Streams } from '../../cli/streams.ts';
import type { CallRequest, DaemonRequest } from '../protocol.ts';
import { currentBuild, currentRealm, type Registration } from '../registration.ts';
import { Connection, type Outcome } from './connection.ts';

type ClientStreams = Pick<Streams, 'read' | 'out' | 'err' | 'run'>;

/** `unserved`: nothing was done. `lost`: any part of the call may have been. */
export type Service = { ended: 'served'; code: number } | { ended: 'unserved' | 'lost' };

/** Has the daemon of `registration` serve a call, after starting or replacing it if need be. */
export async function callDaemon(
  registration: Registration,
  call: CallRequest,
  streams: ClientStreams,
): Promise<Service> {
  const outcome = await askDaemon(registration, call, streams);
  if (outcome.type === 'done') return { ended: 'served', code: outcome.code };
  return { ended: outcome.type === 'lost' ? 'lost' : 'unserved' };
}

export async function askDaemon(
  registration: Registration,
  request: CallRequest | { type: 'hello' },
  streams?: ClientStreams,
): Promise<Outcome> {
  for (let attempt = 0; attempt < 2; attempt++) {
    const build = currentBuild();
    const connection = await reach(registration, build).catch(() => undefined);
    if (!connection) break;
    const onRequest = (request: DaemonRequest): void => streams && void answerRequest(connection, request, streams);
    const isNear = connection.address.realm === currentRealm();
    const outcome: Outcome = isNear ? await connection.ask({ ...request, build }, onRequest) : { type: 'declined' };
    if (outcome.type === 'done') {
      streams?.out(outcome.out);
      streams?.err(outcome.err);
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

async function answerRequest(connection: Connection, request: DaemonRequest, streams: ClientStreams): Promise<void> {
  if (request.type === 'read') connection.send({ type: 'input', text: streams.read(request.limit) });
  else connection.send({ type: 'ran', code: await streams.run(request.argv, request.cwd, request.output) });
}
