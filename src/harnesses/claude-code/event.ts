import { z } from 'zod';

export const eventSchema = z.object({
  hook_event_name: z.string(),
  session_id: z.string(),
  /** Set inside a subagent. */
  agent_id: z.string().optional(),
  cwd: z.string(),
  transcript_path: z.string().optional(),
  tool_name: z.string().default(''),
  tool_use_id: z.string().default(''),
  tool_input: z.record(z.string(), z.unknown()).catch({}),
  // Loose, because a replaced output must keep the tool's own shape.
  tool_response: z
    .looseObject({
      originalFile: z.string().nullish(),
      stdout: z.string().optional(),
      stderr: z.string().optional(),
      persistedOutputPath: z.string().optional(),
      /** Also set for a command that was moved to the background while it ran. */
      backgroundTaskId: z.string().optional(),
    })
    .catch({}),
  duration_ms: z.number().optional(),
  background_tasks: z.array(z.unknown()).catch([]),
  stop_hook_active: z.boolean().default(false),
});
export type Event = z.infer<typeof eventSchema>;
