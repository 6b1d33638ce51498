import { resolve } from 'node:path';
import { beginWork } from '../../gate/operations/briefing.ts';
import { stop } from '../../gate/operations/stop.ts';
import { type Caller, openContext } from '../../sessions/context.ts';
import { noteCall } from '../../sessions/last-calls.ts';
import { followList } from '../shared/followed-todos.ts';
import { beginToolUse, endSession, judgeToolUse, patchedPaths, type ToolUse } from '../shared/tool-use.ts';
import { noteUnknownTools } from '../shared/unknown-tools.ts';
import { type Answer, type Event, eventSchema } from './protocol.ts';

export async function answerOpenCode(input: unknown, caller: Caller): Promise<Answer> {
  const event = eventSchema.parse(input);
  const { session, callId, args } = event;
  const context = openContext({ ...caller, cwd: event.cwd, sessionId: session });
  noteCall(context);
  switch (event.name) {
    case 'start':
      return { text: await beginWork(context) };
    case 'before': {
      const cwd = resolve(event.cwd, args.workdir ?? '');
      const inFolder = openContext({ ...caller, cwd, sessionId: session });
      return { text: await beginToolUse(inFolder, callId, toolUseOf(event)) };
    }
    case 'after': {
      const isCommand = event.tool === 'bash';
      const { outcome, text } = await judgeToolUse(context, callId, { toolSaidDone: isCommand, output: event.output });
      return { text, replaces: outcome === 'reverted' && !isCommand };
    }
    case 'unknown':
      noteUnknownTools(context, [event.tool]);
      return {};
    case 'todos':
      followList(context, args.todos, 'content');
      return {};
    case 'idle': {
      // The run is over by now, and the person may have ended it, so the agent is not sent back.
      const stopping = await stop(context, { again: true });
      return stopping.outcome === 'stopped' ? { text: stopping.forPerson, isRoutine: stopping.isRoutine } : {};
    }
    case 'end':
      await endSession(context);
      return {};
  }
}

function toolUseOf({ tool, args: { command, filePath, patchText = '' } }: Event): ToolUse | undefined {
  if (tool === 'bash') return command ? { kind: 'command', source: command } : undefined;
  const paths = filePath ? [filePath] : patchedPaths(patchText);
  return paths.length > 0 ? { kind: 'edit', paths } : undefined;
}
