// Cline waits only for the hooks around a tool. What the others have to say goes to the inbox, and comes with the next call.

import { beginWork } from '../../gate/operations/briefing.ts';
import { stop } from '../../gate/operations/stop.ts';
import { type Caller, type Context, openContext } from '../../sessions/context.ts';
import { noteCall } from '../../sessions/last-calls.ts';
import { announce, endAnnounced, refusalBesideEdits } from '../shared/announced-calls.ts';
import type { Reply } from '../shared/hook-protocol.ts';
import { endSession } from '../shared/tool-use.ts';
import { noteUnknownTools } from '../shared/unknown-tools.ts';
import { eventSchema, isUnknownTool, type ToolCall, toolUseOf } from './event.ts';

export async function answerCline(input: unknown, caller: Caller): Promise<Reply> {
  const { hookName, taskId, iteration, tool_call, tool_result } = eventSchema.parse(input);
  const context = openContext({ ...caller, sessionId: taskId });
  noteCall(context);
  if (tool_call) return beforeTool(context, tool_call, iteration);
  if (tool_result) return afterTool(context, tool_result);
  if (hookName === 'agent_start') tellLater(context, await beginWork(context));
  if (hookName === 'agent_end') tellLater(context, await objection(context));
  if (hookName === 'session_shutdown') await endSession(context);
  return undefined;
}

function tellLater({ session }: Context, text: string | undefined): void {
  if (text) session.inbox.putText(text);
}

async function beforeTool(context: Context, call: ToolCall, step: number | undefined): Promise<Reply> {
  const use = toolUseOf(call);
  const isStop = call.name === 'submit_and_exit';
  const reason = isStop
    ? (refusalBesideEdits(context, step) ?? (await objection(context)))
    : use && (await announce(context, step, call.id, use));
  // `cancel` would end the whole task. A call that has lost its input fails by itself.
  return reason ? { overrideInput: {}, contextModification: reason } : undefined;
}

async function afterTool(context: Context, call: ToolCall): Promise<Reply> {
  if (isUnknownTool(call)) noteUnknownTools(context, [call.name]);
  const text = await endAnnounced(context, call.id, { output: call.output?.join('\n'), durationMs: call.durationMs });
  return text ? { contextModification: text } : undefined;
}

/** Why the agent is not done. The gate knows for itself whom it has just sent back. */
async function objection(context: Context): Promise<string | undefined> {
  const stopping = await stop(context, { again: false });
  return stopping.outcome === 'sent-back' ? stopping.forAgent : undefined;
}
