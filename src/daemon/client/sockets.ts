// Apart from wire.ts, so that `node:net` is loaded only when it is needed.

import { connect, Socket, type SocketConstructorOpts } from 'node:net';
import type { BarePipe } from './bare-pipe.ts';

export function connectSocket(path: string): Promise<Socket | undefined> {
  return new Promise((resolve) => {
    const socket = connect(path, () => resolve(socket));
    socket.on('error', () => resolve(undefined));
  });
}

export function socketAround(handle: BarePipe): Socket {
  return new Socket({ handle } as SocketConstructorOpts).on('error', () => {});
}
