// Gemini CLI has no event for the end of a step, so each call gets a verdict of its own.

import { resolve } from 'node:path';
import { z } from 'zod';
import { beginWork } from '../../gate/operations/briefing.ts';
import { stop } from '../../gate/operations/stop.ts';
import { type Caller, type Context, openContext } from '../../sessions/context.ts';
import { noteCall } from '../../sessions/last-calls.ts';
import type { SandboxPolicy } from '../../system/sandbox/policy.ts';
import { followList } from '../shared/followed-todos.ts';
import { addContext, hookEventSchema, type Reply, replyToStop } from '../shared/hook-protocol.ts';
import {
  beginToolUse,
  commandIn,
  endSession,
  idOfEnded,
  judgeToolUse,
  NATIVE_SHELL,
  type ToolUse,
} from '../shared/tool-use.ts';
import { noteUnknownTools } from '../shared/unknown-tools.ts';
import { geminiSandbox } from './sandbox.ts';

const eventSchema = hookEventSchema.extend({
  tool_response: z.object({ llmContent: z.string() }).optional().catch(undefined),
  tool_input: z
    .object({
      command: z.string(),
      dir_path: z.string(),
      file_path: z.string(),
      is_background: z.boolean(),
      todos: z.unknown(),
    })
    .partial()
    .catch({}),
});
type Event = z.infer<typeof eventSchema>;

export async function answerGeminiCli(input: unknown, caller: Caller): Promise<Reply> {
  const event = eventSchema.parse(input);
  const { hook_event_name: name, session_id: session } = event;
  const sandbox = (): SandboxPolicy | undefined => geminiSandbox(event.cwd, caller.env);
  const context = openContext({ ...caller, cwd: event.cwd, sessionId: session, sandbox });
  noteCall(context);
  const use = toolUseOf(event);
  // Its events carry no id for a call.
  const id = JSON.stringify(use);
  switch (name) {
    case 'SessionStart':
      return addContext(name, await beginWork(context));
    case 'BeforeTool': {
      const cwd = resolve(event.cwd, event.tool_input.dir_path ?? '');
      const reason = await beginToolUse(openContext({ ...caller, cwd, sessionId: session, sandbox }), id, use);
      return reason ? { decision: 'deny', reason } : undefined;
    }
    case 'AfterTool':
      if (event.tool_name === 'write_todos') followList(context, event.tool_input.todos, 'description');
      if (event.tool_name.startsWith('mcp_')) noteUnknownTools(context, [event.tool_name]);
      return use && afterTool(context, idOfEnded(context, id, use), use, event.tool_response?.llmContent);
    case 'AfterAgent':
      return replyToStop(await stop(context, { again: event.stop_hook_active }));
    case 'SessionEnd':
      await endSession(context);
      return undefined;
    default:
      return undefined;
  }
}

async function afterTool(context: Context, id: string, use: ToolUse, output: string | undefined): Promise<Reply> {
  const { outcome, text } = await judgeToolUse(context, id, { toolSaidDone: use.kind !== 'edit', output });
  // Denying a result replaces the tool's "Successfully modified". A command's output is still wanted.
  return outcome === 'reverted' && use.kind === 'edit'
    ? { decision: 'deny', reason: text }
    : addContext('AfterTool', text);
}

function toolUseOf({ tool_name, tool_input: { command, file_path, is_background } }: Event): ToolUse | undefined {
  if (tool_name === 'run_shell_command' && command)
    return { ...commandIn(NATIVE_SHELL, command), inBackground: is_background };
  if ((tool_name === 'replace' || tool_name === 'write_file') && file_path) return { kind: 'edit', paths: [file_path] };
  return undefined;
}
