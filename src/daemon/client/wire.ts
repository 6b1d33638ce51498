import { readSync, writeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { hasCode } from '../../system/errors.ts';
import { nap } from '../../system/nap.ts';
import { type BarePipe, connectBare } from './bare-pipe.ts';

/** A call that runs no test is answered within this time. */
const POLL_FOR_MS = 10;
const NAP_MS = 0.1;
const CHUNK_BYTES = 4096;

/** Gets nothing once the connection has ended. */
type Listener = (bytes?: Buffer) => void;

/** A client's connection. It polls a bare pipe for a quick answer, and becomes a socket to wait for a slow one. */
export class Wire {
  private readonly unsent: Buffer[] = [];
  private isClosed = false;

  /** Nothing, if nobody listens at `path`. */
  static async open(path: string): Promise<Wire | undefined> {
    const pipe = await connectBare(path);
    const socket = pipe ? undefined : await (await import('./sockets.ts')).connectSocket(path);
    return pipe || socket ? new Wire(pipe, socket) : undefined;
  }

  /** It has one of the two at any time. */
  private constructor(
    private pipe?: BarePipe,
    private socket?: Socket,
  ) {}

  write(text: string): void {
    if (this.socket?.writable) this.socket.write(text);
    if (!this.pipe) return;
    this.unsent.push(Buffer.from(text));
    this.flush(this.pipe);
  }

  async listen(listener: Listener): Promise<void> {
    for (const deadline = Date.now() + POLL_FOR_MS; this.pipe && Date.now() < deadline; ) {
      const bytes = readWaiting(this.pipe);
      if (bytes?.length === 0) this.close();
      else if (bytes) listener(bytes);
      else nap(NAP_MS);
      // Whoever waits for an answer goes first, and may well end the process.
      if (bytes) await new Promise(setImmediate);
    }
    if (this.pipe) await this.becomeSocket();
    if (this.isClosed) listener();
    else this.socket?.on('data', listener).on('close', () => listener());
  }

  close(): void {
    this.isClosed = true;
    this.socket?.destroy();
    this.pipe?.close();
    this.pipe = undefined;
  }

  /** Writes as much as the pipe takes without waiting. The rest is left for the socket. */
  private flush({ fd }: BarePipe): void {
    const bytes = Buffer.concat(this.unsent.splice(0));
    const written = attempt(() => writeSync(fd, bytes)) ?? 0;
    if (written < bytes.length) this.unsent.push(bytes.subarray(written));
  }

  private async becomeSocket(): Promise<void> {
    const { socketAround } = await import('./sockets.ts');
    if (!this.pipe) return;
    this.socket = socketAround(this.pipe);
    this.pipe = undefined;
    for (const bytes of this.unsent.splice(0)) this.socket.write(bytes);
  }
}

/** Nothing, if no byte is waiting. Empty at the end. */
function readWaiting({ fd }: BarePipe): Buffer | undefined {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  const length = attempt(() => readSync(fd, chunk));
  return length === undefined ? undefined : chunk.subarray(0, length);
}

/** The bytes moved: nothing if it would have to wait, and none if the other end has gone. */
function attempt(move: () => number): number | undefined {
  try {
    return move();
  } catch (error) {
    return hasCode(error, 'EAGAIN', 'EINTR') ? undefined : 0;
  }
}
