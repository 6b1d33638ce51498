import { z } from 'zod';
import { beginCommand, beginEdit, endCall } from '../gate/calls.ts';
import { type Caller, type Context, openContext } from '../gate/context.ts';
import { settle } from '../gate/settle.ts';
import { stop } from '../gate/stop.ts';
import { sortCommand } from '../shell/sorting.ts';

const eventSchema = z.object({
  hook_event_name: z.string(),
  session_id: z.string(),
  agent_id: z.string().optional(),
  cwd: z.string(),
  tool_name: z.string().optional(),
  tool_use_id: z.string().default(''),
  tool_input: z.object({ command: z.string(), file_path: z.string(), notebook_path: z.string() }).partial().catch({}),
  tool_response: z.object({ originalFile: z.string().optional() }).catch({}),
  duration_ms: z.number().optional(),
  stop_hook_active: z.boolean().default(false),
});
type Event = z.infer<typeof eventSchema>;

const EDIT_TOOLS = new Set(['Edit', 'MultiEdit', 'Write', 'NotebookEdit']);

export async function answerClaudeCode(input: unknown, caller: Caller): Promise<object | undefined> {
  const event = eventSchema.parse(input);
  const session = event.agent_id ? `${event.session_id}/${event.agent_id}` : event.session_id;
  const context = openContext({ ...caller, cwd: event.cwd, session });
  switch (event.hook_event_name) {
    case 'PreToolUse':
      return beforeTool(context, event);
    case 'PostToolUse':
    case 'PostToolUseFailure':
      await endCall(context, event.tool_use_id, {
        durationMs: event.duration_ms,
        original: event.tool_response.originalFile,
      });
      return undefined;
    case 'PostToolBatch':
      return addContext(event, (await settle(context, { announced: true })).text);
    case 'Stop':
    case 'SubagentStop': {
      const stopping = await stop(context, { again: event.stop_hook_active });
      if (stopping.outcome === 'sent-back') return { decision: 'block', reason: stopping.forAgent };
      return stopping.forPerson ? { systemMessage: stopping.forPerson } : undefined;
    }
    default:
      return undefined;
  }
}

/** Never `allow`: that would skip the user's permission prompt. */
async function beforeTool(
  context: Context,
  { tool_name = '', tool_use_id, tool_input }: Event,
): Promise<object | undefined> {
  const path = tool_input.file_path ?? tool_input.notebook_path;
  if (EDIT_TOOLS.has(tool_name) && path) await beginEdit(context, tool_use_id, [path]);
  if (tool_name !== 'Bash' || !tool_input.command) return undefined;
  const refusal = await beginCommand(context, tool_use_id, sortCommand(tool_input.command));
  return (
    refusal && {
      hookSpecificOutput: {
        hookEventName: 'PreToolUse',
        permissionDecision: 'deny',
        permissionDecisionReason: refusal.text,
      },
    }
  );
}

function addContext({ hook_event_name }: Event, text: string): object | undefined {
  return text ? { hookSpecificOutput: { hookEventName: hook_event_name, additionalContext: text } } : undefined;
}
