// Plain reads and writes: setting up `process.stdin` and `process.stdout` would cost more than a daemon's answer.

import { fstatSync, readSync, writeSync } from 'node:fs';
import { withCapitalNames } from '../system/environment.ts';
import { hasCode } from '../system/errors.ts';
import { nap } from '../system/nap.ts';
import type { Terminal } from '../system/terminal.ts';

const [STDIN, STDOUT, STDERR] = [0, 1, 2];
const CHUNK_BYTES = 64 * 1024;

/** This process's own streams. A call that is served again gets the same input, and the result of the first run. */
export class Streams implements Terminal {
  readonly cwd: string = process.cwd();
  readonly env: Terminal['env'] = withCapitalNames(process.env);
  isAbandoned = false;
  private input?: { text?: string };
  private exitCode?: Promise<number>;

  get isInteractive(): boolean {
    return isDevice(STDOUT) && process.stdout.isTTY === true;
  }

  async read(limit: number): Promise<string | undefined> {
    this.input ??= { text: isDevice(STDIN) ? '' : readAll(limit) };
    return this.input.text;
  }

  out(text: string): void {
    if (!writeAll(STDOUT, text)) this.isAbandoned = true;
  }

  err(text: string): void {
    writeAll(STDERR, text);
  }

  run([file = '', ...args]: readonly string[], cwd: string, output: 'stdout' | 'stderr'): Promise<number> {
    this.exitCode ??= import('../system/attached.ts').then(({ runAttached }) =>
      runAttached({ file, args, cwd, env: process.env }, output),
    );
    return this.exitCode;
  }
}

function isDevice(fd: number): boolean {
  return fstatSync(fd).isCharacterDevice();
}

function readAll(limit: number): string | undefined {
  const chunks: Buffer[] = [];
  for (let size = 0; size <= limit; ) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const length = transfer(() => readSync(STDIN, chunk));
    if (!length) return Buffer.concat(chunks).toString();
    // Copied, because a short read would otherwise keep the whole chunk.
    chunks.push(Buffer.from(chunk.subarray(0, length)));
    size += length;
  }
  return undefined;
}

/** False if nobody reads it any more. */
function writeAll(fd: number, text: string): boolean {
  // Only Node's own streams encode text for a Windows console.
  if (process.platform === 'win32' && isDevice(fd)) {
    process[fd === STDOUT ? 'stdout' : 'stderr'].write(text);
    return true;
  }
  const bytes = Buffer.from(text);
  for (let offset = 0; offset < bytes.length; ) {
    const written = transfer(() => writeSync(fd, bytes, offset));
    if (written === undefined) return false;
    offset += written;
  }
  return true;
}

/** Waits for a pipe that does not block. Nothing, if its other end has gone away, as `| head` does. */
function transfer(move: () => number): number | undefined {
  for (;;) {
    try {
      return move();
    } catch (error) {
      if (!hasCode(error, 'EAGAIN', 'EINTR')) return undefined;
      nap(1);
    }
  }
}
