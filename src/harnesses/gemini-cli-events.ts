import type { ClaudeCodeHook } from './claude-code-events.ts';

const timeoutSeconds = 600;

/** The events that Gemini CLI must send to `keepgreen hook gemini-cli`. Its settings take milliseconds. */
export const GEMINI_CLI_HOOKS: readonly ClaudeCodeHook[] = [
  { event: 'SessionStart', timeoutSeconds },
  { event: 'BeforeTool', matcher: '^(replace|write_file|run_shell_command)$', timeoutSeconds },
  { event: 'AfterTool', matcher: '^(replace|write_file|run_shell_command)$', timeoutSeconds },
  { event: 'AfterAgent', timeoutSeconds },
  { event: 'SessionEnd', timeoutSeconds },
];
