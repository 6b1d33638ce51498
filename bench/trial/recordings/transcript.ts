// Reads the edits of one turn from a Claude Code transcript.

import { z } from 'zod';
import { tryParseJson } from '../../../src/system/json.ts';

const editSchema = z.discriminatedUnion('name', [
  z.object({
    id: z.string(),
    name: z.literal('Edit'),
    input: z.object({
      file_path: z.string(),
      old_string: z.string(),
      new_string: z.string(),
      replace_all: z.boolean().catch(false),
    }),
  }),
  z.object({
    id: z.string(),
    name: z.literal('Write'),
    input: z.object({ file_path: z.string(), content: z.string() }),
  }),
]);
const blockSchema = z.looseObject({ tool_use_id: z.string().optional(), is_error: z.boolean().optional() });
const entrySchema = z.object({
  type: z.string(),
  cwd: z.string().default('/'),
  isMeta: z.boolean().optional(),
  isCompactSummary: z.boolean().optional(),
  message: z.object({ id: z.string().optional(), content: z.array(blockSchema).catch([]) }),
});

export type RecordedEdit = z.infer<typeof editSchema> & { cwd: string };

/** The calls that succeeded, in steps: those of one message of the model. Turns are counted from 1. */
export function readTurn(transcript: string, turn: number): RecordedEdit[][] {
  const sent = new Map<string, { edit: RecordedEdit; message: string }>();
  const steps = new Map<string, RecordedEdit[]>();
  let current = 0;
  for (const entry of transcript.split('\n').flatMap((line) => tryParseJson(entrySchema, line) ?? [])) {
    const { type, cwd, message } = entry;
    const results = message.content.filter((block) => block.tool_use_id !== undefined);
    if (type === 'user' && results.length === 0 && !entry.isMeta && !entry.isCompactSummary) current += 1;
    if (current !== turn) continue;
    for (const edit of message.content.flatMap((block) => editSchema.safeParse(block).data ?? [])) {
      sent.set(edit.id, { edit: { ...edit, cwd }, message: message.id ?? edit.id });
    }
    for (const { tool_use_id = '', is_error } of results) {
      const call = sent.get(tool_use_id);
      sent.delete(tool_use_id);
      if (call && !is_error) steps.set(call.message, [...(steps.get(call.message) ?? []), call.edit]);
    }
  }
  return [...steps.values()];
}

/** The file after the edit. Nothing if Claude Code would refuse it. */
export function applyEdit({ name, input }: RecordedEdit, before: string | null): string | undefined {
  if (name === 'Write') return input.content;
  if (input.old_string === '') return before ? undefined : input.new_string;
  const parts = before?.split(input.old_string) ?? [];
  return parts.length === 2 || (parts.length > 2 && input.replace_all) ? parts.join(input.new_string) : undefined;
}
