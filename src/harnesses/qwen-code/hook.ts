// Qwen Code has Claude Code's events and Gemini CLI's tools. Its `PostToolBatch` follows each edit, so it is of no use.

import { resolve } from 'node:path';
import { z } from 'zod';
import { beginWork } from '../../gate/operations/briefing.ts';
import { type Caller, openContext } from '../../sessions/context.ts';
import { noteCall } from '../../sessions/last-calls.ts';
import { followList } from '../shared/followed-todos.ts';
import { addContext, deny, hookEventSchema, type Reply, sessionIdOf } from '../shared/hook-protocol.ts';
import { answerStop } from '../shared/stop-event.ts';
import { beginToolUse, endSession, judgeToolUse, type ToolUse } from '../shared/tool-use.ts';
import { noteUnknownTools } from '../shared/unknown-tools.ts';

const eventSchema = hookEventSchema.extend({
  agent_id: z.string().optional(),
  tool_use_id: z.string().default(''),
  tool_input: z
    .object({
      command: z.string(),
      directory: z.string(),
      is_background: z.boolean(),
      file_path: z.string(),
      notebook_path: z.string(),
      todos: z.unknown(),
    })
    .partial()
    .catch({}),
  tool_response: z.object({ llmContent: z.string() }).optional().catch(undefined),
  error: z.string().optional().catch(undefined),
  duration_ms: z.number().optional(),
});
type Event = z.infer<typeof eventSchema>;

const EDIT_TOOLS = new Set(['edit', 'write_file', 'notebook_edit']);

export async function answerQwenCode(input: unknown, caller: Caller): Promise<Reply> {
  const event = eventSchema.parse(input);
  const { hook_event_name: name, agent_id, cwd, tool_use_id, tool_input } = event;
  const sessionId = sessionIdOf(event);
  const context = openContext({ ...caller, cwd, sessionId });
  noteCall(context);
  switch (name) {
    case 'SessionStart':
      return addContext(name, await beginWork(context));
    case 'PreToolUse': {
      const inFolder = openContext({ ...caller, cwd: resolve(cwd, tool_input.directory ?? ''), sessionId });
      return deny(await beginToolUse(inFolder, tool_use_id, toolUseOf(event)));
    }
    case 'PostToolUse':
    case 'PostToolUseFailure': {
      const hasFailed = name === 'PostToolUseFailure';
      if (event.tool_name === 'todo_write' && !hasFailed) followList(context, tool_input.todos, 'content');
      if (event.tool_name.startsWith('mcp__')) noteUnknownTools(context, [event.tool_name]);
      const output = event.error ?? event.tool_response?.llmContent;
      const ending = { toolSaidDone: true, hasFailed, output, durationMs: event.duration_ms };
      return addContext(name, (await judgeToolUse(context, tool_use_id, ending)).text);
    }
    case 'Stop':
    case 'SubagentStop':
      return answerStop(context, { again: event.stop_hook_active, isSubagent: !!agent_id });
    case 'SessionEnd':
      await endSession(context);
      return undefined;
    default:
      return undefined;
  }
}

function toolUseOf({ tool_name, tool_input }: Event): ToolUse | undefined {
  const { command, is_background, file_path, notebook_path } = tool_input;
  if (tool_name === 'run_shell_command' && command)
    return { kind: 'command', source: command, inBackground: is_background };
  const path = file_path ?? notebook_path;
  return EDIT_TOOLS.has(tool_name) && path ? { kind: 'edit', paths: [path] } : undefined;
}
