// Copilot CLI's events have Claude Code's names, and its names for tools, with other fields.

import { z } from 'zod';
import type { Environment } from '../../system/process.ts';
import { hookEventSchema } from '../shared/hook-protocol.ts';
import { commandIn, NATIVE_SHELL, patchedPaths, type ToolUse } from '../shared/tool-use.ts';

const inputSchema = z
  .looseObject({ command: z.string(), path: z.string(), mode: z.string(), detach: z.boolean() })
  .partial();

export const eventSchema = hookEventSchema.extend({
  // The start of a subagent is the one event that has no name and no `session_id`.
  hook_event_name: z.string().default('SubagentStart'),
  session_id: z.string().default(''),
  agent_id: z.string().optional(),
  /** The same for every hook that gets the event, and for the `PreToolUse` of all the calls of a step. */
  timestamp: z.coerce.date().optional().catch(undefined),
  /** A patch comes as text. */
  tool_input: z.string().or(inputSchema).catch({}),
  tool_result: z.object({ text_result_for_llm: z.string() }).optional().catch(undefined),
});
export type Event = z.infer<typeof eventSchema>;

/** These change no file of the project, or have agents do it whose calls we see. */
const HARMLESS_TOOLS = new Set([
  ...['Read', 'Grep', 'Glob', 'WebFetch', 'WebSearch', 'AskUserQuestion', 'TodoWrite', 'Agent', 'Task'],
  ...['task', 'write_agent', 'task_complete', 'report_intent', 'skill', 'sql', 'stop_bash', 'exit_plan_mode'],
]);

/** Whether Copilot CLI has sent this to a hook that was written for Claude Code. */
export function isFromCopilot(event: unknown, env: Environment): boolean {
  // It sets this for hooks alone, so a Claude Code that was started in its shell does not inherit it.
  if (env.COPILOT_PROJECT_DIR) return true;
  if (typeof event !== 'object' || event === null || 'tool_use_id' in event) return false;
  if ('tool_result' in event || 'stop_reason' in event) return true;
  const input = 'tool_input' in event ? event.tool_input : undefined;
  return typeof input === 'string' || (input instanceof Object && ('old_str' in input || 'file_text' in input));
}

export function isUnknownTool(event: Event): boolean {
  return !HARMLESS_TOOLS.has(event.tool_name) && !toolUseOf(event);
}

export function toolUseOf({ tool_name, tool_input: input }: Event): ToolUse | undefined {
  if (tool_name === 'Edit' || tool_name === 'Write') {
    const paths = typeof input === 'string' ? patchedPaths(input) : input.path ? [input.path] : [];
    return paths.length > 0 ? { kind: 'edit', paths } : undefined;
  }
  if (!/^(Bash|[Pp]ower[Ss]hell)$/.test(tool_name) || typeof input === 'string' || !input.command) return undefined;
  const shell = tool_name === 'Bash' ? NATIVE_SHELL : 'powershell';
  return { ...commandIn(shell, input.command), inBackground: input.mode === 'async' || input.detach };
}
