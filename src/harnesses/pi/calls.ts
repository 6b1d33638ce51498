// One verdict for the calls of a step, given with the result of the last to end. No call waits for another.

import type { ExtensionAPI, ExtensionContext, ToolCallEvent, ToolResultEvent } from '@mariozechner/pi-coding-agent';
import { z } from 'zod';
import { sortCommand } from '../../commands/sorting.ts';
import { endCall } from '../../gate/operations/calls.ts';
import { judgeCalls } from '../../gate/operations/judge-calls.ts';
import { COMMIT_RACES_EDITS, describeUnjudgedCall } from '../../report/harnesses.ts';
import type { Context } from '../../sessions/context.ts';
import { messageOf } from '../../system/errors.ts';
import { beginToolUse, commandIn, type ToolUse } from '../shared/tool-use.ts';
import { noteUnknownTools } from '../shared/unknown-tools.ts';
import { expandPath } from './edit-tools.ts';
import { tellMissedVerdicts } from './missed-verdicts.ts';
import { withCompressedOutput, withVerdict } from './results.ts';
import { parentOf, SCRIPT_TOOL, textsOf, withUnprinted } from './scripts.ts';
import { type PiSession, SHELL_TOOLS, tellPerson } from './session.ts';

const GATED_TOOLS = new Set(['edit', 'write', ...SHELL_TOOLS]);
const KNOWN_TOOLS = new Set([...GATED_TOOLS, SCRIPT_TOOL, 'read', 'grep', 'find', 'ls', 'TodoWrite', 'TodoRead']);

const inputSchema = z.object({ command: z.string(), path: z.string() }).partial();

/** `ownTools` write through the gate. What the other tools do is judged by its effect. */
export function gateCalls(pi: ExtensionAPI, session: PiSession, ownTools: readonly string[]): void {
  let outstanding = new Set<string>();
  const saidToScripts: string[] = [];

  pi.on('message_end', ({ message }) => {
    if (message.role !== 'assistant') return;
    const calls = message.content.filter((part) => part.type === 'toolCall');
    const awaited = calls.filter(({ name }) => GATED_TOOLS.has(name) || name === SCRIPT_TOOL);
    outstanding = new Set(awaited.map(({ id }) => id));
  });

  // The only word of a call that was invalid or blocked.
  pi.on('tool_execution_end', ({ toolCallId }) => void outstanding.delete(toolCallId));

  pi.on('tool_call', async (event, ctx) => {
    const parent = parentOf(event);
    if (parent) outstanding.add(parent).add(event.toolCallId);
    if (!GATED_TOOLS.has(event.toolName) || ownTools.includes(event.toolName)) return undefined;
    const reason = await neverBlocking(ctx, () => begin(session.open(ctx), event, outstanding));
    if (reason && parent) saidToScripts.push(reason);
    return reason ? { block: true, reason } : undefined;
  });

  pi.on('tool_result', async (event: ToolResultEvent, ctx) => {
    if (!KNOWN_TOOLS.has(event.toolName)) noteUnknownTools(session.open(ctx), [event.toolName]);
    if (!GATED_TOOLS.has(event.toolName) && !outstanding.has(event.toolCallId)) return undefined;
    const context = session.open(ctx);
    await endCall(context, event.toolCallId, { output: textsOf(event).join('\n') });
    outstanding.delete(event.toolCallId);
    if (parentOf(event)) {
      if (ownTools.includes(event.toolName)) saidToScripts.push(...textsOf(event));
      // A result that we replace loses its structured content, which is what the script reads.
      return undefined;
    }
    const verdict =
      outstanding.size === 0
        ? await judgeCalls(context, { toolSaidDone: ownTools.length === 0 || !GATED_TOOLS.has(event.toolName) })
        : undefined;
    const result = withUnprinted(await withCompressedOutput(context, event), saidToScripts.splice(0));
    return verdict ? withVerdict(result, verdict) : result;
  });

  tellMissedVerdicts(pi, session);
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
  if (SHELL_TOOLS.includes(toolName))
    return command ? commandIn(toolName === 'bash' ? 'posix' : 'powershell', command) : undefined;
  return path ? { kind: 'edit', paths: [expandPath(path)] } : undefined;
}

/** pi takes a throw in `tool_call` as a block. */
async function neverBlocking<T>(ctx: ExtensionContext, work: () => Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    tellPerson(ctx, describeUnjudgedCall(messageOf(error)));
    return undefined;
  }
}
