import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { z } from 'zod';
import { attempt } from '../../system/errors.ts';
import { tryParseJson } from '../../system/json.ts';

const TAIL_BYTES = 512 * 1024;

const entrySchema = z.object({
  /** One message of the model is spread over several entries. */
  message: z
    .object({ id: z.string(), content: z.array(z.object({ id: z.string().optional() })) })
    .optional()
    .catch(undefined),
});

/** The ids of the calls that the model sent before its latest message. The format is not promised, so there may be none. */
export function readEarlierCalls(path = ''): string[] {
  const lines = (attempt(() => readTail(path)) ?? '').split('\n');
  const entries = lines.flatMap((line) => tryParseJson(entrySchema, line) ?? []);
  const messages = entries.flatMap(({ message }) => message ?? []);
  const earlier = messages.filter(({ id }) => id !== messages.at(-1)?.id);
  return earlier.flatMap(({ content }) => content).flatMap(({ id }) => id ?? []);
}

function readTail(path: string): string {
  const file = openSync(path, 'r');
  try {
    const tail = Buffer.alloc(TAIL_BYTES);
    const length = readSync(file, tail, { position: Math.max(0, fstatSync(file).size - TAIL_BYTES) });
    return tail.toString('utf8', 0, length);
  } finally {
    closeSync(file);
  }
}
