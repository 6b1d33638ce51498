// Cursor has no event for the end of a step, so each call gets a verdict of its own.

import { resolve } from 'node:path';
import { beginWork } from '../../gate/operations/briefing.ts';
import { stop } from '../../gate/operations/stop.ts';
import { noteUnjudgedCommand } from '../../gate/operations/unjudged.ts';
import { describeRelay } from '../../report/stop.ts';
import { actingFor, type Caller, type Context, openContext } from '../../sessions/context.ts';
import { noteCall } from '../../sessions/last-calls.ts';
import type { Reply } from '../shared/hook-protocol.ts';
import { beginToolUse, dropUnendedCalls, endSession, idOfInput, judgeToolUse } from '../shared/tool-use.ts';
import { noteUnknownTools } from '../shared/unknown-tools.ts';
import { type Event, eventSchema, toolUseOf } from './event.ts';

export async function answerCursor(input: unknown, caller: Caller): Promise<Reply> {
  const event = eventSchema.parse(input);
  // The user's own hooks are started in the folder of their settings.
  const root = event.workspace_roots[0] ?? caller.env.CURSOR_PROJECT_DIR ?? caller.cwd;
  const sessionId = event.conversation_id || event.session_id;
  const context = openContext({ ...caller, harness: 'cursor', cwd: resolve(root, event.cwd ?? ''), sessionId });
  noteCall(context);
  switch (event.hook_event_name) {
    case 'sessionStart':
      return tell(await beginWork(context));
    case 'preToolUse': {
      const reason = await beginToolUse(context, idOf(event), toolUseOf(event));
      // Some of its tools give the agent the one message, and some the other.
      return reason ? { permission: 'deny', user_message: reason, agent_message: reason } : undefined;
    }
    case 'postToolUse':
    case 'postToolUseFailure':
      return afterTool(context, event);
    case 'subagentStop':
      // Nothing says that a subagent's calls came under its parent's name.
      if (event.modified_files.length > 0)
        noteUnjudgedCommand(actingFor(context, event.parent_conversation_id ?? context.session.id), { builds: false });
      return undefined;
    case 'stop':
      return event.status === 'completed' ? atStop(context) : undefined;
    case 'sessionEnd':
      await endSession(context);
      return undefined;
    default:
      return undefined;
  }
}

async function afterTool(context: Context, event: Event): Promise<Reply> {
  if (event.tool_name.startsWith('MCP:')) noteUnknownTools(context, [event.tool_name]);
  if (event.tool_output?.shell_id !== undefined) noteUnjudgedCommand(context, { builds: false });
  const hasFailed = event.hook_event_name === 'postToolUseFailure';
  const ending = { toolSaidDone: true, hasFailed, durationMs: event.duration, output: event.tool_output?.output };
  return tell((await judgeToolUse(context, idOf(event), ending)).text);
}

async function atStop(context: Context): Promise<Reply> {
  // Cursor does not load Claude Code's hook for a call that failed.
  dropUnendedCalls(context);
  // Its `loop_count` runs through a whole conversation. The gate knows for itself whom it has just sent back.
  const stopping = await stop(context, { again: false });
  if (stopping.outcome === 'sent-back') return { followup_message: stopping.forAgent };
  // A stop hook cannot speak to the person, so the agent passes on what is worth a turn.
  const { forPerson, isRoutine } = stopping;
  const isNews = forPerson && !isRoutine && context.session.isFirstMention(forPerson);
  return isNews ? { followup_message: describeRelay(forPerson) } : undefined;
}

function idOf({ tool_use_id, tool_input }: Event): string {
  return tool_use_id ?? idOfInput(tool_input);
}

function tell(text: string): Reply {
  return text ? { additional_context: text } : undefined;
}
