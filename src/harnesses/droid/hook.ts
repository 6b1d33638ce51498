// Factory Droid has Claude Code's events, with no id for a call, and none for the end of a step or for a call that failed.

import { z } from 'zod';
import { beginWork } from '../../gate/operations/briefing.ts';
import { judgeEarlierCalls } from '../../gate/operations/calls.ts';
import { stop } from '../../gate/operations/stop.ts';
import { type Caller, openContext } from '../../sessions/context.ts';
import { noteCall } from '../../sessions/last-calls.ts';
import { announce, endAnnounced } from '../shared/announced-calls.ts';
import { addContext, deny, hookEventSchema, type Reply, replyToStop } from '../shared/hook-protocol.ts';
import { lastEntry } from '../shared/last-entry.ts';
import {
  commandIn,
  dropUnendedCalls,
  endSession,
  idOfEnded,
  idOfInput,
  NATIVE_SHELL,
  patchedPaths,
  type ToolUse,
} from '../shared/tool-use.ts';
import { noteUnknownTools } from '../shared/unknown-tools.ts';

const eventSchema = hookEventSchema.extend({
  transcript_path: z.string().optional(),
  tool_input: z
    .looseObject({ command: z.string(), fireAndForget: z.boolean(), file_path: z.string(), input: z.string() })
    .partial()
    .catch({}),
  tool_response: z.string().optional().catch(undefined),
});
type Event = z.infer<typeof eventSchema>;

const modelMessageSchema = z.object({ id: z.string(), message: z.object({ role: z.literal('assistant') }) });

export async function answerDroid(input: unknown, caller: Caller): Promise<Reply> {
  const event = eventSchema.parse(input);
  const { hook_event_name: name, session_id, cwd } = event;
  const context = openContext({ ...caller, cwd, sessionId: session_id });
  noteCall(context);
  const use = toolUseOf(event);
  switch (name) {
    case 'SessionStart':
      return addContext(name, await beginWork(context));
    case 'PreToolUse': {
      const step = stepOf(event);
      // An edit runs alone, while commands that follow each other are announced together.
      dropUnendedCalls(context, ({ id, kind }) => use?.kind === 'edit' || kind === 'edit' || !id.startsWith(step));
      // The verdict on a command may still be waiting for one that has failed.
      const revert = await judgeEarlierCalls(context);
      return deny(revert?.text ?? (use && (await announce(context, step, step + idOfInput(event.tool_input), use))));
    }
    case 'PostToolUse': {
      if (!use) noteUnknownTools(context, [event.tool_name]);
      const id = use ? idOfEnded(context, stepOf(event) + idOfInput(event.tool_input), use) : '';
      return addContext(name, await endAnnounced(context, id, { output: event.tool_response }));
    }
    // A subagent has a session of its own, and sends these two as well.
    case 'Stop':
      dropUnendedCalls(context);
      return replyToStop(await stop(context, { again: event.stop_hook_active }));
    case 'SessionEnd':
      await endSession(context);
      return undefined;
    default:
      return undefined;
  }
}

/** The id of the model's message that has sent the call. */
function stepOf({ transcript_path }: Event): string {
  return lastEntry(transcript_path, '"assistant"', modelMessageSchema)?.id ?? '';
}

function toolUseOf({ tool_name, tool_input }: Event): ToolUse | undefined {
  const { command, fireAndForget, file_path, input = '' } = tool_input;
  if (tool_name === 'Execute' && command) return { ...commandIn(NATIVE_SHELL, command), inBackground: fireAndForget };
  const paths = file_path ? [file_path] : patchedPaths(input);
  const isEdit = ['Create', 'Edit', 'MultiEdit', 'ApplyPatch'].includes(tool_name) && paths.length > 0;
  return isEdit ? { kind: 'edit', paths } : undefined;
}
