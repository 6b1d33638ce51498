import { randomUUID } from 'node:crypto';
import { briefing } from '../gate/operations/briefing.ts';
import { endSession, forgetSession } from '../gate/operations/end-session.ts';
import { HARNESSES } from '../harnesses/list.ts';
import { describeError, describeRejection } from '../report/sentences.ts';
import { stopWarm, type WarmProcesses } from '../runners/shared/warm-process.ts';
import { type Caller, openContext } from '../sessions/context.ts';
import { Rejection } from '../system/rejection.ts';
import type { SandboxPolicy } from '../system/sandbox/policy.ts';
import { isProject } from './confinement.ts';
import type { Reply, Tool } from './tool.ts';

/** One client: its session, its warm runners, and its calls, which are served in the order they came. */
export class Connection {
  /** As the client gives it, such as `codex-mcp-client`. */
  clientName?: string;
  private readonly caller: Caller;
  private readonly warmProcesses: WarmProcesses = new Map();
  private queue: Promise<unknown> = Promise.resolve();

  constructor({ cwd, env }: Pick<Caller, 'cwd' | 'env'>) {
    // A harness starts its servers outside the sandbox of its shell.
    const sandbox = (): SandboxPolicy | undefined =>
      HARNESSES.find(({ program }) => this.clientName?.startsWith(program))?.sandboxIn?.(cwd, env);
    this.caller = {
      cwd,
      env,
      sandbox,
      sessionId: `mcp ${randomUUID()}`,
      callsBy: 'tool',
      warmProcesses: this.warmProcesses,
    };
    if (!isProject(openContext(this.caller))) throw new Error(`${cwd} is not a project. Name one with --cwd.`);
  }

  briefing(): Promise<string> {
    return briefing(openContext(this.caller));
  }

  call(tool: Tool, input: unknown, signal: AbortSignal): Promise<Reply> {
    const reply = this.queue
      .then(() => {
        // A call that has begun is seen through, but one cancelled while it waited must not write.
        signal.throwIfAborted();
        return tool.run(openContext(this.caller), input);
      })
      .catch(replyToError);
    this.queue = reply;
    return reply;
  }

  /** Lets the calls under way reach their verdicts first. */
  async close(): Promise<void> {
    await this.queue;
    await stopWarm(this.warmProcesses);
    await endSession(openContext(this.caller));
  }

  forget(): void {
    forgetSession(openContext(this.caller));
  }
}

function replyToError(error: unknown): Reply {
  const text = error instanceof Rejection ? describeRejection(error.message) : describeError(error);
  return { text, isError: true };
}
