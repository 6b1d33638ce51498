import { beginWork, briefing } from '../../gate/operations/briefing.ts';
import { endCall } from '../../gate/operations/calls.ts';
import { judgeCalls } from '../../gate/operations/judge-calls.ts';
import { noteUnjudgedCommand } from '../../gate/operations/unjudged.ts';
import { describeUnjudgedCall } from '../../report/harnesses.ts';
import { type Caller, type Context, openContext } from '../../sessions/context.ts';
import { noteCall } from '../../sessions/last-calls.ts';
import { messageOf } from '../../system/errors.ts';
import { announce, announcedCalls, mayStillWrite } from '../shared/announced-calls.ts';
import { deny, type Reply } from '../shared/hook-protocol.ts';
import { answerStop } from '../shared/stop-event.ts';
import { endSession, idOfEnded, idOfInput } from '../shared/tool-use.ts';
import { noteUnknownTools } from '../shared/unknown-tools.ts';
import { type Event, eventSchema, isUnknownTool, toolUseOf } from './event.ts';
import { takeEvent } from './repeats.ts';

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
  const answer = answererOf(event);
  if (!answer) return undefined;
  const { session_id, agent_id, cwd } = event;
  const context = openContext({ ...caller, harness: 'copilot-cli', cwd, sessionId: agent_id ?? session_id });
  noteCall(context);
  return takeEvent(context, [caller.harness, caller.trustedOnly].join(), event.timestamp) ? answer(context) : undefined;
}

/** An event that has no answer here must not be taken, since that would decide which wiring answers the next. */
function answererOf(event: Event): ((context: Context) => Promise<Reply>) | undefined {
  const isSubagent = !!event.agent_id;
  const atStop = (context: Context): Promise<Reply> =>
    answerStop(context, { again: event.stop_hook_active, isSubagent });
  switch (event.hook_event_name) {
    case 'SessionStart':
      return (context) => beginWork(context).then(tell);
    case 'SubagentStart':
      return (context) => briefing(context).then(tell);
    case 'PreToolUse':
      return (context) => beforeTool(context, event).then(deny);
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return (context) => afterTool(context, event);
    case 'Stop':
      // A subagent sends this too, but can be sent back only at `SubagentStop`.
      return isSubagent ? undefined : atStop;
    case 'SubagentStop':
      return atStop;
    case 'SessionEnd':
      return (context) => endSession(context).then(() => undefined);
    default:
      return undefined;
  }
}

async function beforeTool(context: Context, event: Event): Promise<string | undefined> {
  const use = toolUseOf(event);
  return use && announce(context, event.timestamp?.getTime(), idOfInput(event.tool_input), use);
}

/** The last editing call of a step to end carries the verdict on all of them. */
async function afterTool(context: Context, event: Event): Promise<Reply> {
  if (isUnknownTool(event)) noteUnknownTools(context, [event.tool_name]);
  const use = toolUseOf(event);
  if (!use) return undefined;
  const hasFailed = event.hook_event_name === 'PostToolUseFailure';
  const output = event.tool_result?.text_result_for_llm;
  if (use.kind === 'command' && output !== undefined && !COMMAND_ENDED.test(output))
    noteUnjudgedCommand(context, { builds: false });
  await endCall(context, idOfEnded(context, idOfInput(event.tool_input), use), { hasFailed, output });
  const step = announcedCalls(context);
  if (mayStillWrite(context, step)) return undefined;
  const replacesResult = use.kind === 'edit' && !hasFailed && step.length === 1;
  const { outcome, text } = await judgeCalls(context, { toolSaidDone: !replacesResult, keepOpenCalls: true });
  return outcome === 'reverted' && replacesResult
    ? { modifiedResult: { resultType: 'failure', textResultForLlm: text } }
    : tell(text);
}

/** Copilot CLI does not read the context inside `hookSpecificOutput`. */
function tell(text: string): Reply {
  return text ? { additionalContext: text } : undefined;
}
