import { z } from 'zod';
import { hookEventSchema } from '../shared/hook-protocol.ts';
import type { Subscription } from '../shared/hook-splice.ts';

const toolInput = z.record(z.string(), z.unknown()).catch({});

export const eventSchema = hookEventSchema.extend({
  /** Set inside a subagent. */
  agent_id: z.string().optional(),
  transcript_path: z.string().optional(),
  /** Old versions have none. */
  tool_use_id: z.string().optional(),
  tool_input: toolInput,
  /** All the calls of a step, also of the tools that no matcher names. */
  tool_calls: z.array(z.object({ tool_name: z.string(), tool_input: toolInput })).catch([]),
  // Loose, because a replaced output must keep the tool's own shape.
  tool_response: z
    .looseObject({
      originalFile: z.string().nullish(),
      stdout: z.string().optional(),
      stderr: z.string().optional(),
      persistedOutputPath: z.string().optional(),
      /** Also set for a command that was moved to the background while it ran. */
      backgroundTaskId: z.string().optional(),
    })
    .catch({}),
  /** Of a call that failed. For a command, it holds the output. */
  error: z.string().optional().catch(undefined),
  duration_ms: z.number().optional(),
  background_tasks: z.array(z.unknown()).catch([]),
});
export type Event = z.infer<typeof eventSchema>;

/** `Delete` and `MCP:` are Cursor's, which runs these hooks too. It translates a name only between two bars. */
const WRITING = 'Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell|Monitor|Delete|MCP:.+|mcp__.+';
const WRITING_TOOLS = `^(${WRITING})$`;
const WRITING_AND_LIST_TOOLS = `^(${WRITING}|TodoWrite|TaskCreate|TaskUpdate)$`;

/** The events that come with every step. The fields that the handler reads of them are listed in server/tool.ts too. */
export const STEP_SUBSCRIPTIONS: readonly Subscription[] = [
  { event: 'PreToolUse', matcher: WRITING_TOOLS },
  { event: 'PostToolUse', matcher: WRITING_AND_LIST_TOOLS },
  { event: 'PostToolUseFailure', matcher: WRITING_TOOLS },
  { event: 'PostToolBatch' },
];

/** The events that Claude Code must send to `keepgreen hook claude-code`. */
export const CLAUDE_CODE_SUBSCRIPTIONS: readonly Subscription[] = [
  { event: 'SessionStart' },
  { event: 'UserPromptSubmit' },
  ...STEP_SUBSCRIPTIONS,
  { event: 'Stop' },
  { event: 'SubagentStart' },
  { event: 'SubagentStop' },
  { event: 'SessionEnd' },
];
