// Codex CLI has no event for the end of a step, but one patch can span many files.

import { z } from 'zod';
import { beginWork, briefing } from '../../gate/operations/briefing.ts';
import { type Caller, openContext } from '../../sessions/context.ts';
import { noteCall } from '../../sessions/last-calls.ts';
import { followList } from '../shared/followed-todos.ts';
import { addContext, deny, hookEventSchema, type Reply, sessionIdOf } from '../shared/hook-protocol.ts';
import { answerStop } from '../shared/stop-event.ts';
import {
  beginToolUse,
  commandIn,
  endSession,
  judgeToolUse,
  NATIVE_SHELL,
  patchedPaths,
  type ToolUse,
} from '../shared/tool-use.ts';
import { noteUnknownTools } from '../shared/unknown-tools.ts';
import { codexSandbox } from './sandbox.ts';

const eventSchema = hookEventSchema.extend({
  agent_id: z.string().nullish(),
  transcript_path: z.string().nullish(),
  tool_use_id: z.string().default(''),
  tool_response: z.string().optional().catch(undefined),
  tool_input: z.object({ command: z.string().default(''), plan: z.unknown().optional() }).catch({ command: '' }),
});
type Event = z.infer<typeof eventSchema>;

export async function answerCodex(input: unknown, caller: Caller): Promise<Reply> {
  const event = eventSchema.parse(input);
  const { hook_event_name: name, agent_id, cwd, tool_use_id } = event;

  // The agent's shell is sandboxed, and a keepgreen command there could not write our state.
  const context = openContext({
    ...caller,
    cwd,
    sessionId: sessionIdOf(event),
    callsBy: 'nothing',
    sandbox: () => codexSandbox(cwd, event.transcript_path ?? undefined),
  });
  noteCall(context);
  switch (name) {
    case 'SessionStart':
      return addContext(name, await beginWork(context));
    case 'SubagentStart':
      return addContext(name, await briefing(context));
    case 'PreToolUse':
      return deny(await beginToolUse(context, tool_use_id, toolUseOf(event)));
    case 'PostToolUse': {
      if (event.tool_name === 'update_plan') followList(context, event.tool_input.plan, 'step');
      if (event.tool_name.startsWith('mcp__')) noteUnknownTools(context, [event.tool_name]);
      const ending = { toolSaidDone: true, output: event.tool_response };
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

function toolUseOf({ tool_name, tool_input: { command } }: Event): ToolUse | undefined {
  if (tool_name === 'Bash') return commandIn(NATIVE_SHELL, command);
  const paths = patchedPaths(command);
  return tool_name === 'apply_patch' && paths.length > 0 ? { kind: 'edit', paths } : undefined;
}
