import type { z } from 'zod';
import { attempt } from './errors.ts';
import { readIfPresent } from './files.ts';

/** What another program wrote, or nothing if that is not JSON of the expected shape. */
export function tryParseJson<T>(schema: z.ZodType<T>, text: string): T | undefined {
  return attempt(() => schema.safeParse(JSON.parse(text)).data);
}

/** The same for a file, which may be absent or half written. */
export function readJson<T>(schema: z.ZodType<T>, path: string): T | undefined {
  const bytes = readIfPresent(path);
  return bytes && tryParseJson(schema, bytes.toString());
}
