import { z } from 'zod';
import type { ObservedCall } from '../runner.ts';

/** A call as any probe reports it. */
export const observedCall: z.ZodType<ObservedCall> = z.object({
  position: z.number(),
  id: z.string(),
  name: z.string(),
  args: z.array(z.string()),
  hasPlainArgs: z.boolean(),
  result: z.string(),
});
