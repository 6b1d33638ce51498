import { lstatSync } from 'node:fs';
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
import { Wire } from './wire.ts';

/** Counted in beats, not by the clock, so that a laptop's sleep or a Ctrl-Z is not held against the daemon. */
const MAX_MISSED_BEATS = 10;

/** `lost`: the daemon is gone, and may have done any part of the request. */
export type Outcome = Reply | { type: 'lost' };

/** The client's end of one connection. */
export class Connection {
  /** Nothing, if the daemon of this address is dead. */
  static async open(address: Address): Promise<Connection | undefined> {
    const wire = isOurs(address) ? await Wire.open(address.socket) : undefined;
    return wire && new Connection(wire, address);
  }

  private constructor(
    private readonly wire: Wire,
    readonly address: Address,
  ) {}

  /** Waits for as long as the daemon's heart beats. One that falls silent is killed, since it may hold the lock. */
  ask(request: Request, onRequest?: (request: DaemonRequest) => void): Promise<Outcome> {
    this.send(request);
    return new Promise((resolve) => {
      let missed = 0;
      const watchdog = setInterval(() => {
        if (++missed < MAX_MISSED_BEATS) return;
        kill(this.address.pid);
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
      void this.wire.listen((bytes) => (bytes ? decode(bytes) : finish({ type: 'lost' })));
    });
  }

  send(message: ClientMessage): void {
    this.wire.write(encode(message));
  }

  close(): void {
    this.wire.close();
  }
}

/** The name of a dead daemon's socket in a shared folder, or of its pipe, could be taken by another user. */
function isOurs({ pid, socket }: Address): boolean {
  try {
    return process.getuid ? lstatSync(socket).uid === process.getuid() : process.kill(pid, 0);
  } catch {
    return false;
  }
}

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has died by itself.
  }
}
