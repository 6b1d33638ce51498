import type { z } from 'zod';
import { readIfPresent } from './files.ts';

/** What another program wrote, or nothing if that is not JSON of the expected shape. */
export function tryParseJson<T>(schema: z.ZodType<T>, text: string): T | undefined {
  try {
    return schema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

/** The same for a file, which may be absent or half written. */
export function readJson<T>(schema: z.ZodType<T>, path: string): T | undefined {
  const bytes = readIfPresent(path);
  return bytes && tryParseJson(schema, bytes.toString());
}
