// An MCP server that runs `keepgreen hook claude-code` without starting it. It stays for a whole session and needs four
// methods, so it does without the SDK and zod. The handler parses the event.

import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { onExit } from 'signal-exit';
import { attempt, messageOf } from '../../../system/errors.ts';
import { installedVersion } from '../../../system/installation.ts';
import type { Terminal } from '../../../system/terminal.ts';
import { Handover, type Wiring } from './handover.ts';
import { eventOf, HOOK_TOOL } from './tool.ts';

export interface HookServerOptions extends Wiring {
  /** Gives the exit code. */
  runHook(terminal: Terminal): Promise<number>;
}

/** Only the process that started us can write to our input, so the shape of a message is trusted. */
interface Message {
  id?: number | string;
  method?: string;
  params?: {
    protocolVersion?: string;
    requestId?: number | string;
    name?: string;
    arguments?: Record<string, unknown>;
  };
}

const METHOD_NOT_FOUND = -32601;

/** Serves Claude Code on this process's standard streams, until it hangs up. */
export function serveHooks({ runHook, ...wiring }: HookServerOptions): void {
  const handover = new Handover(process.env, wiring);
  const underWay = new Map<Message['id'], Terminal>();

  async function callTool({ id, params }: Message): Promise<object> {
    const event = eventOf(params?.arguments ?? {});
    if (!handover.isOurs(String(event.session_id), String(event.hook_event_name))) return resultOf('');
    const output = { out: '', err: '' };
    const terminal = terminalFor(event, output);
    underWay.set(id, terminal);
    try {
      return (await runHook(terminal)) === 0 ? resultOf(output.out) : resultOf(output.err, { isError: true });
    } catch (error) {
      return resultOf(`keepgreen: this event was not handled: ${messageOf(error)}`, { isError: true });
    } finally {
      underWay.delete(id);
    }
  }

  async function receive(message: Message): Promise<void> {
    const { id, method, params } = message;
    const cancelled = method === 'notifications/cancelled' ? underWay.get(params?.requestId) : undefined;
    if (cancelled) cancelled.isAbandoned = true;
    if (id === undefined || method === undefined) return;
    const result =
      method === 'tools/call' && params?.name === HOOK_TOOL ? await callTool(message) : resultOfOtherMethod(message);
    const reply = result ? { result } : { error: { code: METHOD_NOT_FOUND, message: `There is no ${method} here.` } };
    process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...reply })}\n`);
  }

  onExit(() => handover.giveBack());
  createInterface({ input: process.stdin })
    .on('line', (line) => void receive(attempt(() => JSON.parse(line) as Message | null) ?? {}))
    .on('close', () => process.exit(0));
}

function resultOfOtherMethod({ method, params }: Message): object | undefined {
  switch (method) {
    case 'initialize':
      return {
        protocolVersion: params?.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: 'keepgreen-hooks', version: installedVersion() },
      };
    case 'tools/list':
      // A hook can call a tool that is not listed. The model cannot.
      return { tools: [] };
    case 'ping':
      return {};
    default:
      return undefined;
  }
}

/** What a command hook would have had. */
function terminalFor(event: Record<string, unknown>, output: { out: string; err: string }): Terminal {
  const cwd = typeof event.cwd === 'string' && existsSync(event.cwd) ? event.cwd : process.cwd();
  const input = JSON.stringify(event);
  return {
    cwd,
    env: { ...process.env, PWD: cwd, CLAUDE_PID: String(process.ppid) },
    isInteractive: false,
    read: async (limit) => (Buffer.byteLength(input) > limit ? undefined : input),
    out: (text) => {
      output.out += text;
    },
    err: (text) => {
      output.err += text;
    },
    run: () => Promise.reject(new Error('a hook runs no command of the user')),
  };
}

function resultOf(text: string, { isError = false } = {}): object {
  return { content: [{ type: 'text', text }], isError };
}
