// What a client and a daemon say to each other: one request per connection, one JSON message per line.
// Any two builds must understand `hello`, `stop`, `beat`, `ready`, `outdated` and `finishing`.

import { attempt } from '../system/errors.ts';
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
export type DaemonRequest =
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

export type DaemonMessage = DaemonRequest | Reply | { type: 'beat' };

const LINE_FEED = 0x0a;

export function encode(message: ClientMessage | DaemonMessage): string {
  return `${JSON.stringify(message)}\n`;
}

/**
 * Takes a connection's bytes as they come, and gives its messages: nothing for one that is garbled. Only the user's own
 * processes can reach the socket, so the shape of a message is trusted.
 */
export function decoder<Message>(onMessage: (message?: Message) => void): (bytes: Buffer) => void {
  const partial: Buffer[] = [];
  return (bytes) => {
    let start = 0;
    for (let end = bytes.indexOf(LINE_FEED); end >= 0; end = bytes.indexOf(LINE_FEED, start)) {
      const line = Buffer.concat([...partial.splice(0), bytes.subarray(start, end)]).toString();
      onMessage(attempt(() => JSON.parse(line) as Message));
      start = end + 1;
    }
    if (start < bytes.length) partial.push(bytes.subarray(start));
  };
}
