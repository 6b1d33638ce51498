// Codex CLI has no event for the end of a step, but one patch can span many files.

import { z } from 'zod';
import { beginWork } from '../../gate/operations/briefing.ts';
import { stop } from '../../gate/operations/stop.ts';
import { type Caller, openContext } from '../../sessions/context.ts';
import { addContext, deny, hookEventSchema, type Reply, replyToStop } from '../shared/hook-protocol.ts';
import { beginToolUse, judgeToolUse, patchedPaths, type ToolUse } from '../shared/tool-use.ts';

const eventSchema = hookEventSchema.extend({
  agent_id: z.string().nullish(),
  tool_use_id: z.string().default(''),
  tool_input: z.object({ command: z.string() }).catch({ command: '' }),
});
type Event = z.infer<typeof eventSchema>;

export async function answerCodex(input: unknown, caller: Caller): Promise<Reply> {
  const event = eventSchema.parse(input);
  const { hook_event_name: name, session_id, agent_id, cwd, tool_use_id } = event;
  const session = agent_id ? `${session_id}/${agent_id}` : session_id;
  // The agent's shell is sandboxed, and a keepgreen command there could not write our state.
  const context = openContext({ ...caller, cwd, sessionId: session, callsBy: 'nothing' });
  switch (name) {
    case 'SessionStart':
      return addContext(name, await beginWork(context));
    case 'PreToolUse':
      return deny(await beginToolUse(context, tool_use_id, toolUseOf(event)));
    case 'PostToolUse':
      return addContext(name, (await judgeToolUse(context, tool_use_id, { toolSaidDone: true })).text);
    case 'Stop':
      return replyToStop(await stop(context, { again: event.stop_hook_active }));
    default:
      return undefined;
  }
}

function toolUseOf({ tool_name, tool_input: { command } }: Event): ToolUse | undefined {
  if (tool_name === 'Bash') return { kind: 'command', source: command };
  const paths = patchedPaths(command);
  return tool_name === 'apply_patch' && paths.length > 0 ? { kind: 'edit', paths } : undefined;
}
