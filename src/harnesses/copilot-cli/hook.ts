import { sortCommand } from '../../commands/sorting.ts';
import { beginWork, briefing } from '../../gate/operations/briefing.ts';
import { endCall } from '../../gate/operations/calls.ts';
import { judgeCalls } from '../../gate/operations/judge-calls.ts';
import { noteUnjudgedCommand } from '../../gate/operations/unjudged.ts';
import { COMMIT_RACES_EDITS, describeUnjudgedCall } from '../../report/harnesses.ts';
import { type Caller, type Context, openContext } from '../../sessions/context.ts';
import { noteCall } from '../../sessions/last-calls.ts';
import { messageOf } from '../../system/errors.ts';
import { deny, type Reply } from '../shared/hook-protocol.ts';
import { answerStop } from '../shared/stop-event.ts';
import { beginToolUse, endSession, idOfEnded, idOfInput } from '../shared/tool-use.ts';
import { type Event, eventSchema, toolUseOf } from './event.ts';
import { takeEvent } from './repeats.ts';
import { announcedAt, isEditing, latestStep, saveStep } from './step.ts';

/** The end of the result of a command that is over. One that outlasts the agent's patience goes on in the background. */
const COMMAND_ENDED = /exit code -?\d+>\s*$/;

export async function answerCopilotCli(input: unknown, caller: Caller): Promise<Reply> {
  const event = eventSchema.parse(input);
  try {
    return await answerEvent(event, caller);
  } catch (error) {
    // Copilot CLI denies a call whose hook has failed.
    if (event.hook_event_name === 'PreToolUse') return tell(describeUnjudgedCall(messageOf(error)));
    throw error;
  }
}

async function answerEvent(event: Event, caller: Caller): Promise<Reply> {
  const { hook_event_name: name, session_id, agent_id, cwd } = event;
  // A subagent sends `Stop` too, but can be sent back only at `SubagentStop`.
  if (name === 'Stop' && agent_id) return undefined;
  // It comes only through Claude Code's wiring, and would make that one take the session's start a second time.
  if (name === 'UserPromptSubmit') return undefined;
  const context = openContext({ ...caller, harness: 'copilot-cli', cwd, sessionId: agent_id ?? session_id });
  noteCall(context);
  if (!takeEvent(context, [caller.harness, caller.trustedOnly].join(), event.timestamp)) return undefined;
  switch (name) {
    case 'SessionStart':
      return tell(await beginWork(context));
    case 'SubagentStart':
      return tell(await briefing(context));
    case 'PreToolUse':
      return deny(await beforeTool(context, event));
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return afterTool(context, event);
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

async function beforeTool(context: Context, event: Event): Promise<string | undefined> {
  const use = toolUseOf(event);
  if (!use) return undefined;
  const earlier = announcedAt(context, event.timestamp);
  if (use.kind === 'command' && sortCommand(use.source).commits && isEditing(context, earlier))
    return COMMIT_RACES_EDITS;
  const id = idOfInput(event.tool_input);
  saveStep(context, event.timestamp, [...earlier, id]);
  return beginToolUse(context, id, use);
}

/** The last editing call of a step to end carries the verdict on all of them. */
async function afterTool(context: Context, event: Event): Promise<Reply> {
  const use = toolUseOf(event);
  if (!use) return undefined;
  const hasFailed = event.hook_event_name === 'PostToolUseFailure';
  const output = event.tool_result?.text_result_for_llm;
  if (use.kind === 'command' && output !== undefined && !COMMAND_ENDED.test(output))
    noteUnjudgedCommand(context, { builds: false });
  await endCall(context, idOfEnded(context, idOfInput(event.tool_input), use), { hasFailed, output });
  const step = latestStep(context);
  if (isEditing(context, step)) return undefined;
  const replacesResult = use.kind === 'edit' && !hasFailed && step.length === 1;
  const { outcome, text } = await judgeCalls(context, { toolSaidDone: !replacesResult, keepOpenCalls: true });
  return outcome === 'reverted' && replacesResult
    ? { modifiedResult: { resultType: 'failure', textResultForLlm: text } }
    : tell(text);
}

/** It does not read the context inside `hookSpecificOutput`. */
function tell(text: string): Reply {
  return text ? { additionalContext: text } : undefined;
}
