import type { Socket } from 'node:net';
import type { WarmProcesses } from '../../runners/shared/warm-process.ts';
import type { Caller } from '../../sessions/context.ts';
import type { Terminal } from '../../system/terminal.ts';
import {
  type CallRequest,
  type ClientMessage,
  type DaemonMessage,
  type DaemonRequest,
  decoder,
  encode,
  type Request,
} from '../protocol.ts';

/** Runs one command line, and gives its exit code. */
export type Dispatch = (argv: readonly string[], terminal: Terminal, call: Partial<Caller>) => Promise<number>;

/** The daemon's end of one connection. The two ends speak in turns. */
export class RemoteClient {
  private onMessage?: (message?: ClientMessage) => void;

  constructor(private readonly socket: Socket) {
    const decode = decoder<ClientMessage>((message) => (message ? this.onMessage?.(message) : socket.destroy()));
    socket.on('data', decode);
    socket.on('error', () => {}).on('close', () => this.onMessage?.());
  }

  /** Nothing, if the client leaves without a word. */
  request(): Promise<Request | undefined> {
    return this.next<Request['type']>();
  }

  tell(message: DaemonMessage): void {
    if (this.socket.writable) this.socket.write(encode(message));
  }

  /** A call is taken to its end even if the client goes away, and what the agent must know then waits for its next. */
  async serve(
    { argv, changeId, cwd, env, isInteractive }: CallRequest,
    warmProcesses: WarmProcesses,
    dispatch: Dispatch,
  ): Promise<void> {
    const output = { out: '', err: '' };
    const reminders: (() => void)[] = [];
    const terminal: Terminal = {
      cwd,
      env,
      isInteractive,
      read: async (limit) => (await this.ask<'input'>({ type: 'read', limit })).text,
      out: (text) => {
        output.out += text;
      },
      err: (text) => {
        output.err += text;
      },
      run: async (argv, cwd, output) => (await this.ask<'ran'>({ type: 'run', argv, cwd, output })).code,
    };
    const code = await dispatch(argv, terminal, {
      changeId,
      warmProcesses,
      ifAnswerIsLost: (remind) => reminders.push(remind),
    });
    this.tell({ type: 'done', code, ...output });
    if (!(await this.next<'heard'>())) for (const remind of reminders) remind();
    this.socket.destroy();
  }

  private async ask<Type extends ClientMessage['type']>(
    request: DaemonRequest,
  ): Promise<ClientMessage & { type: Type }> {
    this.tell(request);
    const message = await this.next<Type>();
    if (!message) throw new Error('the caller went away');
    return message;
  }

  private next<Type extends ClientMessage['type']>(): Promise<(ClientMessage & { type: Type }) | undefined> {
    return new Promise((resolve) => {
      if (this.socket.destroyed) resolve(undefined);
      this.onMessage = (message) => resolve(message as (ClientMessage & { type: Type }) | undefined);
    });
  }
}
