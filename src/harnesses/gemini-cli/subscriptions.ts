import { type Subscription, timeoutSeconds } from '../shared/subscription.ts';

const WRITING_TOOLS = '^(replace|write_file|run_shell_command)$';

/** The events that Gemini CLI must send to `keepgreen hook gemini-cli`. */
export const GEMINI_CLI_SUBSCRIPTIONS: readonly Subscription[] = [
  { event: 'SessionStart', timeoutSeconds },
  { event: 'BeforeTool', matcher: WRITING_TOOLS, timeoutSeconds },
  { event: 'AfterTool', matcher: WRITING_TOOLS, timeoutSeconds },
  { event: 'AfterAgent', timeoutSeconds },
  { event: 'SessionEnd', timeoutSeconds },
];
