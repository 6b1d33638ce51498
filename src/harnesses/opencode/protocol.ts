// What our plugin inside OpenCode and `keepgreen hook opencode` say to each other.

import { z } from 'zod';

export const eventSchema = z.object({
  name: z.enum(['start', 'before', 'after', 'unknown', 'todos', 'idle', 'end']),
  session: z.string(),
  cwd: z.string(),
  tool: z.string().default(''),
  callId: z.string().default(''),
  /** What a command printed. */
  output: z.string().optional(),
  args: z
    .object({
      command: z.string(),
      workdir: z.string(),
      filePath: z.string(),
      patchText: z.string(),
      todos: z.unknown(),
    })
    .partial()
    .catch({}),
});
export type Event = z.infer<typeof eventSchema>;

export interface Answer {
  /** A briefing, a refusal, a verdict or a word for the person, as the event asks. */
  text?: string;
  /** The tool's own output is no longer true. */
  replaces?: boolean;
  /** The word for the person is no warning. */
  isRoutine?: boolean;
}
