import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { z } from 'zod';
import { attempt } from '../../system/errors.ts';
import { tryParseJson } from '../../system/json.ts';

/** What the end of a session's transcript tells. Its format is not promised, so any of this may be missing. */
export interface Transcript {
  /** Of the Claude Code that wrote the last entry. */
  version?: string;
  /** The ids of the calls that the model sent before its latest message. */
  earlierCalls: string[];
}

const TAIL_BYTES = 512 * 1024;

const entrySchema = z.object({
  version: z.string(),
  /** One message of the model is spread over several entries. */
  message: z
    .object({ id: z.string(), content: z.array(z.object({ id: z.string().optional() })) })
    .optional()
    .catch(undefined),
});

export function readTranscript(path = ''): Transcript {
  const lines = (attempt(() => readTail(path)) ?? '').split('\n');
  const entries = lines.flatMap((line) => tryParseJson(entrySchema, line) ?? []);
  const messages = entries.flatMap(({ message }) => message ?? []);
  const earlier = messages.filter(({ id }) => id !== messages.at(-1)?.id);
  return {
    version: entries.at(-1)?.version,
    earlierCalls: earlier.flatMap(({ content }) => content).flatMap(({ id }) => id ?? []),
  };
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
