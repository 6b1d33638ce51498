// What Cline sends to a hook. A tool's input comes as the model wrote it, in any of the shapes that the tool takes.

import { z } from 'zod';
import { typed } from '../../commands/syntax.ts';
import { commandIn, NATIVE_SHELL, patchedPaths, type ToolUse } from '../shared/tool-use.ts';

const outputsSchema = z.array(z.object({ result: z.string() })).transform((all) => all.map(({ result }) => result));

const callSchema = z.object({
  id: z.string(),
  name: z.string(),
  input: z.unknown().optional(),
  /** What each command printed. */
  output: outputsSchema.optional().catch(undefined),
  durationMs: z.number().optional(),
});
export type ToolCall = z.infer<typeof callSchema>;

export const eventSchema = z.object({
  hookName: z.string(),
  /** A subagent has one of its own. */
  taskId: z.string(),
  /** Counts the model's steps. */
  iteration: z.number().optional(),
  tool_call: callSchema.optional(),
  tool_result: callSchema.optional(),
});

const commandSchema = z.union([
  z.string(),
  z.object({ cmd: z.string() }).transform(({ cmd }) => cmd),
  z
    .object({ command: z.string(), args: z.array(z.string()).optional() })
    .transform(({ command, args }) => (args ? typed({ env: {}, argv: [command, ...args] }) : command)),
]);
const listSchema = z.array(commandSchema).or(commandSchema.transform((one) => [one]));
const commandsSchema = listSchema.or(z.object({ commands: listSchema }).transform(({ commands }) => commands));

const patchSchema = z.string().or(z.object({ input: z.string() }).transform(({ input }) => input));
const editedPathsSchemas: Record<string, z.ZodType<string[]> | undefined> = {
  editor: z.object({ path: z.string() }).transform(({ path }) => [path]),
  apply_patch: patchSchema.transform(patchedPaths),
};

/** These change no file of the project, or have agents do it whose calls we see. */
const HARMLESS_TOOL = /^(ask_question|skills|submit_and_exit|spawn_agent|team_\w+)$/;

export function toolUseOf({ name, input }: ToolCall): ToolUse | undefined {
  const commands = name === 'run_commands' ? commandsSchema.safeParse(input).data : undefined;
  // Each runs in a shell of its own.
  if (commands) return commandIn(NATIVE_SHELL, commands.map((command) => `(\n${command}\n)`).join('\n'));
  const paths = editedPathsSchemas[name]?.safeParse(input).data;
  return paths?.length ? { kind: 'edit', paths } : undefined;
}

export function isUnknownTool(call: ToolCall): boolean {
  return !HARMLESS_TOOL.test(call.name) && !toolUseOf(call);
}
