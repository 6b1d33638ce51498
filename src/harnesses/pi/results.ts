import type { ToolResultEvent } from '@mariozechner/pi-coding-agent';
import { z } from 'zod';
import type { Verdict } from '../../model/verdict.ts';
import { VERDICT_FOLLOWS } from '../../report/harnesses.ts';
import { UNCHANGED } from '../../report/sentences.ts';
import type { Context } from '../../sessions/context.ts';
import { compressTestOutput } from '../shared/test-output.ts';

export type Result = Pick<ToolResultEvent, 'content' | 'isError'>;

/** The last line of a command that failed. */
const STATUS = /\n\nCommand (?:exited with code \d+|timed out after .*|aborted)$/;
/** A failed command has no details, so the path is read from pi's note on an output that it cut. */
const WHOLE_OUTPUT = /\n\n\[Showing .* Full output: (.+)\]$/;

const bashSchema = z.object({ toolName: z.literal('bash'), input: z.object({ command: z.string() }) });

export function withVerdict({ content, isError }: Result, { outcome, text }: Verdict): Result {
  const rest = content.filter((part) => part.type !== 'text' || part.text !== VERDICT_FOLLOWS);
  const words = text || (rest.length === 0 ? UNCHANGED : '');
  return {
    content: words ? [...rest, { type: 'text', text: words }] : rest,
    isError: isError || outcome === 'reverted',
  };
}

export async function withCompressedOutput(context: Context, event: ToolResultEvent): Promise<Result> {
  const { content, isError } = event;
  const command = bashSchema.safeParse(event).data?.input.command;
  const [only, ...more] = content;
  if (!command || only?.type !== 'text' || more.length > 0) return { content, isError };
  const status = (isError && STATUS.exec(only.text)?.[0]) || '';
  const output = only.text.slice(0, only.text.length - status.length);
  const run = { command, output, failed: isError, wholeOutputPath: WHOLE_OUTPUT.exec(output)?.[1] };
  const text = await compressTestOutput(context, run).catch(() => undefined);
  return { content: text ? [{ type: 'text', text: text + status }] : content, isError };
}
