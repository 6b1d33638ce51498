// What a client and a daemon say to each other: one request per connection, one JSON message per line.
// Any two builds must understand `hello`, `stop`, `beat`, `ready`, `outdated` and `finishing`.

import type { Socket } from 'node:net';
import type { Environment } from '../system/process.ts';

export const HEARTBEAT_MS = 1000;

export interface CallRequest {
  type: 'call';
  argv: readonly string[];
  changeId: string;
  cwd: string;
  env: Environment;
  umask: number;
  isInteractive: boolean;
}

/** The first message of a connection. */
export type Request = (CallRequest | { type: 'hello' } | { type: 'stop' }) & { build: string };

export type ClientMessage =
  | Request
  /** `text` is absent if the input is over the limit. */
  | { type: 'input'; text?: string }
  | { type: 'ran'; code: number }
  /** The answer has been printed. */
  | { type: 'heard' };

/** What the daemon needs of the client during a call. */
export type Errand =
  { type: 'read'; limit: number } | { type: 'run'; argv: readonly string[]; cwd: string; output: 'stdout' | 'stderr' };

/** The daemon's last word on a request. */
export type Reply =
  /** Output comes in one piece at the end, so a call that is served again prints nothing twice. */
  | { type: 'done'; code: number; out: string; err: string }
  | { type: 'ready' }
  /** Nothing was done, and the daemon has made way for a new one. */
  | { type: 'outdated' }
  /** Nothing was done, and the client has to serve itself. */
  | { type: 'declined' }
  /** It will stop once the calls under way are answered. */
  | { type: 'finishing' };

export type DaemonMessage = Errand | Reply | { type: 'beat' };

export function send<Message extends ClientMessage | DaemonMessage>(socket: Socket, message: Message): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

/** Only the user's own processes can reach the socket, so the shape of a message is trusted. */
export function receive<Message>(socket: Socket, onMessage: (message: Message) => void): void {
  let partial = '';
  socket.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? '';
    for (const line of lines) {
      const message = parse<Message>(line);
      if (!message) return void socket.destroy();
      onMessage(message);
    }
  });
}

function parse<Message>(line: string): Message | undefined {
  try {
    return JSON.parse(line) as Message;
  } catch {
    return undefined;
  }
}
