import { lstatSync } from 'node:fs';
import {
  type ClientMessage,
  type DaemonMessage,
  decoder,
  type Errand,
  encode,
  HEARTBEAT_MS,
  type Reply,
  type Request,
} from '../protocol.ts';
import type { Card } from '../registration.ts';
import { Wire } from './wire.ts';

/** Counted in beats, not by the clock, so that a laptop's sleep or a Ctrl-Z is not held against the daemon. */
const MAX_MISSED_BEATS = 10;

/** `lost`: the daemon is gone, and may have done any part of the request. */
export type Outcome = Reply | { type: 'lost' };

/** The client's end of one connection. */
export class Line {
  /** Nothing, if the daemon of this card is dead. */
  static async open(card: Card): Promise<Line | undefined> {
    const wire = isOurs(card) ? await Wire.open(card.socket) : undefined;
    return wire && new Line(wire, card);
  }

  private constructor(
    private readonly wire: Wire,
    readonly card: Card,
  ) {}

  /** Waits for as long as the daemon's heart beats. One that falls silent is killed, since it may hold the lock. */
  ask(request: Request, onErrand?: (errand: Errand) => void): Promise<Outcome> {
    this.send(request);
    return new Promise((resolve) => {
      let missed = 0;
      const watchdog = setInterval(() => {
        if (++missed < MAX_MISSED_BEATS) return;
        kill(this.card.pid);
        this.close();
      }, HEARTBEAT_MS);
      const finish = (outcome: Outcome): void => {
        clearInterval(watchdog);
        resolve(outcome);
      };
      const decode = decoder<DaemonMessage>((message) => {
        missed = 0;
        if (!message) this.close();
        else if (message.type === 'read' || message.type === 'run') onErrand?.(message);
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
function isOurs({ pid, socket }: Card): boolean {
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
