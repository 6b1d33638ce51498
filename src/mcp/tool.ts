import type { Tool as Listing } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import type { Context } from '../sessions/context.ts';
import { Rejection } from '../system/rejection.ts';

export interface Reply {
  text: string;
  isError?: boolean;
}

export interface Tool {
  name: string;
  description: string;
  input: z.ZodObject;
  readOnly?: true;
  /** Reads its own input, so that a mistake is answered in one sentence. */
  run(context: Context, input: unknown): Reply | Promise<Reply>;
}

export function listingOf({ name, description, input, readOnly }: Tool): Listing {
  // The model pays for each key on every turn.
  const { $schema, ...schema } = z.toJSONSchema(input, {
    io: 'input',
    override({ jsonSchema }) {
      for (const bound of ['minLength', 'maxLength', 'maxItems', 'maximum', 'additionalProperties'])
        delete jsonSchema[bound];
    },
  });
  return {
    name,
    description,
    inputSchema: schema as Listing['inputSchema'],
    annotations: readOnly && { readOnlyHint: true },
  };
}

export function parseInput<T>(schema: z.ZodType<T>, input: unknown): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const faults = result.error.issues
    .slice(0, 3)
    .map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  throw new Rejection(`${faults.join('; ')}.`);
}
