// One verdict for the calls of a step, given with the result of the last to end. No call waits for another.

import type { ExtensionAPI, ExtensionContext, ToolCallEvent, ToolResultEvent } from '@mariozechner/pi-coding-agent';
import { z } from 'zod';
import { endCall } from '../../gate/operations/calls.ts';
import { judgeCalls } from '../../gate/operations/judge-calls.ts';
import { COMMIT_RACES_EDITS } from '../../report/harnesses.ts';
import type { Context } from '../../sessions/context.ts';
import { sortCommand } from '../../shell/sorting.ts';
import { messageOf } from '../../system/errors.ts';
import { beginToolUse, type ToolUse } from '../shared/tool-use.ts';
import { expandPath } from './edit-tools.ts';
import { tellLateVerdicts } from './late-verdicts.ts';
import { withCompressedOutput, withVerdict } from './results.ts';
import { type Session, tellPerson } from './session.ts';

const GATED_TOOLS = new Set(['edit', 'write', 'bash']);

const inputSchema = z.object({ command: z.string(), path: z.string() }).partial();

/** `ownTools` write through the gate. What the other tools do is judged by its effect. */
export function gateCalls(pi: ExtensionAPI, session: Session, ownTools: readonly string[]): void {
  let outstanding = new Set<string>();

  pi.on('message_end', ({ message }) => {
    if (message.role !== 'assistant') return;
    const calls = message.content.filter((part) => part.type === 'toolCall');
    outstanding = new Set(calls.filter(({ name }) => GATED_TOOLS.has(name)).map(({ id }) => id));
  });

  // The only word of a call that was invalid or blocked.
  pi.on('tool_execution_end', ({ toolCallId }) => void outstanding.delete(toolCallId));

  pi.on('tool_call', async (event, ctx) => {
    if (!GATED_TOOLS.has(event.toolName) || ownTools.includes(event.toolName)) return undefined;
    const reason = await neverBlocking(ctx, () => begin(session.open(ctx), event, outstanding));
    return reason ? { block: true, reason } : undefined;
  });

  pi.on('tool_result', async (event: ToolResultEvent, ctx) => {
    if (!GATED_TOOLS.has(event.toolName)) return undefined;
    const context = session.open(ctx);
    await endCall(context, event.toolCallId);
    outstanding.delete(event.toolCallId);
    const verdict =
      outstanding.size === 0 ? await judgeCalls(context, { toolSaidDone: ownTools.length === 0 }) : undefined;
    const result = await withCompressedOutput(context, event);
    return verdict ? withVerdict(result, verdict) : result;
  });

  tellLateVerdicts(pi, session);
}

async function begin(context: Context, event: ToolCallEvent, outstanding: Set<string>): Promise<string | undefined> {
  const use = toolUseOf(event);
  // In a step of commands alone, pi starts them all at once.
  const isEditing = (id: string): boolean => context.calls.find(context.session.id, id)?.kind === 'shell';
  if (use?.kind === 'command' && sortCommand(use.source).commits && [...outstanding].some(isEditing)) {
    return COMMIT_RACES_EDITS;
  }
  return beginToolUse(context, event.toolCallId, use);
}

function toolUseOf({ toolName, input }: ToolCallEvent): ToolUse | undefined {
  const { command, path } = inputSchema.parse(input);
  if (toolName === 'bash') return command ? { kind: 'command', source: command } : undefined;
  return path ? { kind: 'edit', paths: [expandPath(path)] } : undefined;
}

/** pi takes a throw in `tool_call` as a block. */
async function neverBlocking<T>(ctx: ExtensionContext, work: () => Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    tellPerson(ctx, `keepgreen: this call is not judged: ${messageOf(error)}`);
    return undefined;
  }
}
