import type { z } from 'zod';

/** What another program wrote, or nothing if that is not JSON of the expected shape. */
export function tryParseJson<T>(schema: z.ZodType<T>, text: string): T | undefined {
  try {
    return schema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}
