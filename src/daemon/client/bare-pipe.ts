// Loading `node:net` and using it for the first time is two thirds of what a hook costs. The pipe that it wraps is
// there from Node's start, but is no public interface, so nothing may depend on getting one.

export interface BarePipe {
  fd: number;
  connect(request: ConnectRequest, path: string): number;
  close(): void;
}

interface ConnectRequest {
  oncomplete?: (status: number) => void;
}

interface PipeBinding {
  Pipe: new (type: number) => BarePipe;
  PipeConnectWrap: new () => ConnectRequest;
  constants: { SOCKET: number };
}

/** The releases of Node that this was tried with. */
const KNOWN_NODE = /^v(20|22|24)\./;

/** Nothing, if nobody listens at `path` or this Node does not lend its pipes. */
export async function connectBare(path: string): Promise<BarePipe | undefined> {
  const { binding } = process as { binding?: (name: string) => PipeBinding };
  // Under --pending-deprecation it is wrapped in a function that warns. A pipe on Windows has no descriptor.
  if (binding?.name !== 'binding' || !KNOWN_NODE.test(process.version) || process.platform === 'win32')
    return undefined;
  try {
    const { Pipe, PipeConnectWrap, constants } = binding('pipe_wrap');
    const pipe = new Pipe(constants.SOCKET);
    const status = await new Promise<number>((resolve) => {
      const refusal = pipe.connect(Object.assign(new PipeConnectWrap(), { oncomplete: resolve }), path);
      if (refusal) resolve(refusal);
    });
    if (status === 0) return pipe;
    pipe.close();
  } catch {
    // The permission model forbids it.
  }
  return undefined;
}
