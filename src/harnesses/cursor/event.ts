// Cursor runs the hooks of Claude Code's settings, with events and tools of its own. The shapes are those of @cursor/sdk 1.5.

import { z } from 'zod';
import { tryParseJson } from '../../system/json.ts';
import { commandIn, NATIVE_SHELL, type ToolUse } from '../shared/tool-use.ts';

const outputSchema = z.object({
  output: z.string().optional(),
  /** Set for a command that goes on in the background. */
  shell_id: z.unknown().optional(),
});

export const eventSchema = z.object({
  hook_event_name: z.string(),
  conversation_id: z.string().optional(),
  session_id: z.string().optional(),
  parent_conversation_id: z.string().optional(),
  /** Where a command runs. It is empty or missing for the workspace's root, and for other tools. */
  cwd: z.string().nullish(),
  workspace_roots: z.array(z.string()).catch([]),
  tool_name: z.string().default(''),
  tool_use_id: z.string().optional(),
  tool_input: z.looseObject({ command: z.string(), file_path: z.string() }).partial().catch({}),
  /** JSON, as text. */
  tool_output: z
    .string()
    .catch('')
    .transform((text) => tryParseJson(outputSchema, text)),
  duration: z.number().optional().catch(undefined),
  /** How a turn ended. */
  status: z.string().default('completed'),
  modified_files: z.array(z.string()).catch([]),
});
export type Event = z.infer<typeof eventSchema>;

/** Claude Code's names for events start with a capital. */
const senderSchema = z.union([
  z.object({ cursor_version: z.string() }),
  z.object({ conversation_id: z.string(), hook_event_name: z.string().regex(/^[a-z]/) }),
]);

export function isFromCursor(event: unknown): boolean {
  return senderSchema.safeParse(event).success;
}

export function toolUseOf({ tool_name, tool_input: { command, file_path } }: Event): ToolUse | undefined {
  if (tool_name === 'Shell' && command) return commandIn(NATIVE_SHELL, command);
  return (tool_name === 'Write' || tool_name === 'Delete') && file_path
    ? { kind: 'edit', paths: [file_path] }
    : undefined;
}
