import type { ExtensionAPI, ExtensionContext } from '@mariozechner/pi-coding-agent';
import { stopWarm, type WarmProcesses } from '../../runners/shared/warm-process.ts';
import { type Context, openContext } from '../../sessions/context.ts';
import { noteCall } from '../../sessions/last-calls.ts';
import { endSession } from '../shared/tool-use.ts';

export type Message = Parameters<ExtensionAPI['sendMessage']>[0];

/** Our slash command. pi's record of it is the only place that says where this extension was loaded from. */
export const COMMAND = 'keepgreen';

export const SHELL_TOOLS: readonly string[] = ['bash', 'powershell'];

/** The gate inside pi's process, which lives long enough to keep runners warm. */
export class PiSession {
  private readonly warmProcesses: WarmProcesses = new Map();

  constructor(private readonly pi: ExtensionAPI) {}

  open({ cwd, sessionManager }: ExtensionContext): Context {
    const { env } = process;
    const isPerUser = this.pi.getCommands().some((one) => one.name === COMMAND && one.sourceInfo.scope === 'user');
    const context = openContext({
      harness: 'pi',
      cwd,
      env,
      sessionId: sessionManager.getSessionId(),
      callsBy: this.pi.getActiveTools().some((name) => SHELL_TOOLS.includes(name)) ? 'shell' : 'nothing',
      isStepwise: true,
      trustedOnly: isPerUser || env.KEEPGREEN_TRUSTED_ONLY === '1',
      warmProcesses: this.warmProcesses,
    });
    noteCall(context);
    return context;
  }

  async close(ctx: ExtensionContext, { isOver }: { isOver: boolean }): Promise<void> {
    await stopWarm(this.warmProcesses);
    if (isOver) await endSession(this.open(ctx));
  }
}

/** For the agent. `display` shows it to the person too. */
export function messageFor(content: string, { display }: { display: boolean }): Message {
  return { customType: 'keepgreen', content, display };
}

export function tellPerson({ hasUI, ui }: ExtensionContext, text: string, level: 'info' | 'warning' = 'warning'): void {
  if (hasUI) ui.notify(text, level);
  else process.stderr.write(`${text}\n`);
}
