import { lstatSync, readFileSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { attempt } from '../../system/errors.ts';
import {
  type ClientMessage,
  type DaemonMessage,
  type DaemonRequest,
  decoder,
  encode,
  HEARTBEAT_MS,
  type Reply,
  type Request,
} from '../protocol.ts';
import type { Address } from '../registration.ts';

/** Counted in beats, not by the clock, so that a laptop's sleep or a Ctrl-Z is not held against the daemon. */
const MAX_MISSED_BEATS = 120;
/** For one that is not merely busy, or short of processor time. */
const MAX_MISSED_WHEN_STOPPED = 10;

/** `lost`: the daemon is gone, and may have done any part of the request. */
export type Outcome = Reply | { type: 'lost' };

/** The client's end of one connection. */
export class Connection {
  /** Nothing, if the daemon of this address is dead. */
  static async open(address: Address): Promise<Connection | undefined> {
    if (!isOurs(address)) return undefined;
    return new Promise((resolve) => {
      const socket = connect(address.socket, () => resolve(new Connection(socket, address)));
      socket.on('error', () => resolve(undefined));
    });
  }

  private constructor(
    private readonly socket: Socket,
    readonly address: Address,
  ) {}

  /** Waits for as long as the daemon sends heartbeats. One that falls silent is killed, since it may hold the lock. */
  ask(request: Request, onRequest?: (request: DaemonRequest) => void): Promise<Outcome> {
    this.send(request);
    return new Promise((resolve) => {
      let missed = 0;
      const watchdog = setInterval(() => {
        missed++;
        if (missed < MAX_MISSED_BEATS && (missed < MAX_MISSED_WHEN_STOPPED || !isStopped(this.address))) return;
        attempt(() => process.kill(this.address.pid, 'SIGKILL'));
        this.close();
      }, HEARTBEAT_MS);
      const finish = (outcome: Outcome): void => {
        clearInterval(watchdog);
        resolve(outcome);
      };
      const decode = decoder<DaemonMessage>((message) => {
        missed = 0;
        if (!message) this.close();
        else if (message.type === 'read' || message.type === 'run') onRequest?.(message);
        else if (message.type !== 'beat') finish(message);
      });
      this.socket.on('data', decode).on('close', () => finish({ type: 'lost' }));
    });
  }

  send(message: ClientMessage): void {
    if (this.socket.writable) this.socket.write(encode(message));
  }

  close(): void {
    this.socket.destroy();
  }
}

function isStopped({ pid }: Address): boolean {
  return !!attempt(() => /\) T /.test(readFileSync(`/proc/${pid}/stat`, 'latin1')));
}

/** The name of a dead daemon's socket in a shared folder, or of its pipe, could be taken by another user. */
function isOurs({ pid, socket }: Address): boolean {
  return !!attempt(() => (process.getuid ? lstatSync(socket).uid === process.getuid() : process.kill(pid, 0)));
}
