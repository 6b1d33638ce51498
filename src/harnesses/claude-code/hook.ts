import { beginWork, briefing } from '../../gate/operations/briefing.ts';
import { endCall } from '../../gate/operations/calls.ts';
import { judgeCalls } from '../../gate/operations/judge-calls.ts';
import { asLate, dismissStop, stopAndHandOver, waitForStop } from '../../gate/operations/late-stop.ts';
import { noteUnjudgedCommand } from '../../gate/operations/unjudged.ts';
import type { Verdict } from '../../model/verdict.ts';
import { describeSetback } from '../../report/live.ts';
import { describeRelay } from '../../report/stop.ts';
import { type Caller, type Context, openContext } from '../../sessions/context.ts';
import { noteCall } from '../../sessions/last-calls.ts';
import { keepReceipt, takeUnseenReceipt } from '../../sessions/last-receipt.ts';
import { Session } from '../../sessions/session.ts';
import type { Store } from '../../workspace/state/store.ts';
import { isFromCopilot } from '../copilot-cli/event.ts';
import { answerCopilotCli } from '../copilot-cli/hook.ts';
import { isFromCursor } from '../cursor/event.ts';
import { answerCursor } from '../cursor/hook.ts';
import type { StopPart } from '../harness.ts';
import { addContext, deny, type Reply, replyToStop, sessionIdOf, specificTo } from '../shared/hook-protocol.ts';
import { answerStop } from '../shared/stop-event.ts';
import { compressTestOutput } from '../shared/test-output.ts';
import { beginToolUse, endSession, idOfInput } from '../shared/tool-use.ts';
import { noteUnknownTools } from '../shared/unknown-tools.ts';
import { type Event, eventSchema } from './event.ts';
import { copyTodoLists } from './lists.ts';
import { claudeSandbox, isSandboxed } from './sandbox.ts';
import { reclaimSession } from './server/handover.ts';
import { isUnknownTool, toolUseOf } from './tools.ts';
import { VerdictTiming } from './verdict-timing.ts';

export async function answerClaudeCode(input: unknown, caller: Caller, stopPart?: StopPart): Promise<Reply> {
  if (isFromCopilot(input, caller.env)) return stopPart === 'wake' ? undefined : answerCopilotCli(input, caller);
  if (isFromCursor(input)) return stopPart === 'wake' ? undefined : answerCursor(input, caller);
  const event = eventSchema.parse(input);
  const { hook_event_name: name, session_id, cwd } = event;
  const context = openContext({
    ...caller,
    cwd,
    sessionId: sessionIdOf(event),
    callsBy: isSandboxed(caller.env.CLAUDE_PROJECT_DIR ?? cwd, caller.env) ? 'nothing' : 'shell',
    sandbox: () => claudeSandbox({ cwd, env: caller.env, transcript: event.transcript_path }),
  });
  noteCall(context);
  if (reclaimSession(caller.env, session_id, { trustedOnly: !!caller.trustedOnly }))
    noteUnjudgedCommand(context, { builds: false });
  const mainSession = new Session(context.home, session_id);
  const main = mainSession.store;
  switch (name) {
    case 'SessionStart':
      return addContext(name, await beginWork(context));
    case 'SubagentStart':
      return addContext(name, await briefing(context));
    case 'UserPromptSubmit': {
      // After an interrupt, the agent has not heard the verdict on its last step.
      const verdict = await judgeCalls(context, { toolSaidDone: true, keepOpenCalls: true });
      const receipt = takeUnseenReceipt(context.session);
      const reply = addContext(name, verdict.text);
      return withSetback(receipt ? { ...reply, systemMessage: receipt } : reply, verdict);
    }
    case 'PreToolUse':
      dismissStop(mainSession);
      return deny(await beginToolUse(context, idOf(event), toolUseOf(event)));
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return afterTool(context, event, main);
    case 'PostToolBatch': {
      new VerdictTiming(main).noteBatch();
      noteUnknownTools(
        context,
        event.tool_calls.filter(isUnknownTool).map(({ tool_name }) => tool_name),
      );
      const verdict = await judgeCalls(context, { toolSaidDone: true });
      // Context only: `decision: "block"` here would end the whole run.
      return withSetback(addContext(name, verdict.text), verdict);
    }
    case 'Stop':
    case 'SubagentStop':
      new VerdictTiming(main).noteStop(context);
      return atStop(context, event, stopPart);
    case 'SessionEnd':
      await endSession(context);
      return undefined;
    default:
      return undefined;
  }
}

async function atStop(context: Context, event: Event, part: StopPart | undefined): Promise<Reply> {
  const options = { again: event.stop_hook_active, hasBackgroundTasks: event.background_tasks.length > 0 };
  if (!part) return answerStop(context, { ...options, isSubagent: !!event.agent_id });
  if (part === 'wait') {
    const stopping = await waitForStop(context, options);
    keepReceipt(context.session, stopping);
    return replyToStop(stopping);
  }
  const late = await stopAndHandOver(context, options);
  if (!late) return undefined;
  // A terminal shows nothing of a hook that has ended in the background.
  const isUnseen = !context.env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk');
  keepReceipt(context.session, late, { isUnseen });
  if (late.outcome === 'sent-back' || !late.forPerson || !isUnseen) return replyToStop(asLate(late));
  // A receipt can wait for the person's next message. Only what is amiss is worth a turn of the agent's.
  return late.isRoutine ? undefined : replyToStop({ outcome: 'sent-back', forAgent: describeRelay(late.forPerson) });
}

async function afterTool(context: Context, event: Event, main: Store): Promise<Reply> {
  const { hook_event_name, tool_response, duration_ms, transcript_path } = event;
  if (tool_response.backgroundTaskId) noteUnjudgedCommand(context, { builds: false });
  await endCall(context, idOf(event), {
    durationMs: duration_ms,
    output: outputOf(event),
    original: tool_response.originalFile ?? undefined,
    hasFailed: hook_event_name === 'PostToolUseFailure',
  });
  // Settings that were written by hand may leave out the batch.
  if (isUnknownTool(event)) noteUnknownTools(context, [event.tool_name]);
  if (hook_event_name === 'PostToolUse') copyTodoLists(event, { agent: context.session.store, session: main });
  const verdict = new VerdictTiming(main).isByCall(context, transcript_path)
    ? await judgeCalls(context, { toolSaidDone: true, keepOpenCalls: true })
    : undefined;
  const reply = specificTo(hook_event_name, {
    additionalContext: verdict?.text,
    updatedToolOutput: await compressedOutput(context, event).catch(() => undefined),
  });
  return withSetback(reply, verdict);
}

function withSetback(reply: Reply, verdict: Verdict | undefined): Reply {
  const systemMessage = verdict && describeSetback(verdict);
  return systemMessage ? { ...reply, systemMessage } : reply;
}

function outputOf({ error, tool_response: { stdout, stderr } }: Event): string {
  return error ?? [stdout, stderr].filter(Boolean).join('\n');
}

function idOf({ tool_use_id, tool_input }: Event): string {
  return tool_use_id ?? idOfInput(tool_input);
}

/** Claude Code lets us replace the output only of a command that exited with 0. */
async function compressedOutput(context: Context, event: Event): Promise<object | undefined> {
  const use = toolUseOf(event);
  if (use?.kind !== 'command') return undefined;
  const { persistedOutputPath, persistedOutputSize: _, ...rest } = event.tool_response;
  const run = { command: use.source, output: outputOf(event), failed: false, wholeOutputPath: persistedOutputPath };
  const text = await compressTestOutput(context, run);
  return text ? { ...rest, stdout: text, stderr: '' } : undefined;
}
