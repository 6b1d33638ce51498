import { readFileSync } from 'node:fs';
import type { z } from 'zod';
import { attempt } from '../../system/errors.ts';
import { tryParseJson } from '../../system/json.ts';

/** The last line of a transcript that fits `schema`. Only those that hold `word` are parsed. */
export function lastEntry<Entry>(path: string | undefined, word: string, schema: z.ZodType<Entry>): Entry | undefined {
  const bytes = attempt(() => readFileSync(path ?? '')) ?? Buffer.alloc(0);
  for (let at = bytes.lastIndexOf(word); at >= 0; ) {
    const [start, end] = [bytes.lastIndexOf('\n', at) + 1, bytes.indexOf('\n', at)];
    const entry = tryParseJson(schema, bytes.toString('utf8', start, end < 0 ? undefined : end));
    if (entry !== undefined || start === 0) return entry;
    at = bytes.lastIndexOf(word, start - 1);
  }
  return undefined;
}
