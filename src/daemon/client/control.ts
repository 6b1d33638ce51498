import { readFileSync, rmSync } from 'node:fs';
import { ifPresent } from '../../system/errors.ts';
import type { Environment } from '../../system/process.ts';
import { currentRealm, Registration } from '../registration.ts';
import { askDaemon, isDaemonAllowed } from './call.ts';
import { Connection } from './connection.ts';

export type DaemonState =
  | { running: true; pid: number; version: string }
  /** `failure`: what the last one said as it crashed, or failed to start. */
  | { running: false; switchedOff: boolean; failure?: string };

export interface Location {
  cwd: string;
  env: Environment;
}

/** Looks, and starts nothing. */
export async function daemonState({ cwd, env }: Location): Promise<DaemonState> {
  const registration = Registration.at(cwd, env);
  const connection = await connect(registration);
  connection?.close();
  if (connection) return { running: true, pid: connection.address.pid, version: connection.address.version };
  const failure = ifPresent(() => readFileSync(registration.pathOf('log'), 'utf8'))?.split('\n')[0];
  return { running: false, switchedOff: !isDaemonAllowed(env), failure: failure || undefined };
}

/** Sees to it that a daemon of this build is running, if one may and can. */
export async function startDaemon(where: Location): Promise<DaemonState> {
  if (!isDaemonAllowed(where.env)) return { running: false, switchedOff: true };
  const registration = Registration.at(where.cwd, where.env);
  rmSync(registration.pathOf('log'), { force: true });
  // The first may be found stuck, and killed.
  if ((await askDaemon(registration, { type: 'hello' })).type === 'lost')
    await askDaemon(registration, { type: 'hello' });
  return daemonState(where);
}

/** `finishing`: it takes no more calls, and leaves once those under way are answered. */
export async function stopDaemon({ cwd, env }: Location): Promise<'none' | 'stopped' | 'finishing'> {
  const registration = Registration.at(cwd, env);
  const connection = await connect(registration);
  const outcome =
    connection?.address.realm === currentRealm() ? await connection.ask({ type: 'stop', build: '' }) : undefined;
  connection?.close();
  // A daemon of another realm cannot be asked, but leaves when its address is gone.
  const address = connection?.address ?? registration.address();
  if (address) registration.remove(address);
  return !connection ? 'none' : outcome?.type === 'lost' ? 'stopped' : 'finishing';
}

async function connect(registration: Registration): Promise<Connection | undefined> {
  const address = registration.address();
  return address && Connection.open(address);
}
