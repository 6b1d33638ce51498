import type { ClaudeCodeHook } from './claude-code-events.ts';

const timeoutSeconds = 600;
const WRITING_TOOLS = '^(apply_patch|Bash)$';

/** The events that Codex CLI must send to `keepgreen hook codex`. */
export const CODEX_HOOKS: readonly ClaudeCodeHook[] = [
  { event: 'SessionStart', timeoutSeconds },
  { event: 'PreToolUse', matcher: WRITING_TOOLS, timeoutSeconds },
  { event: 'PostToolUse', matcher: WRITING_TOOLS, timeoutSeconds },
  { event: 'Stop', timeoutSeconds },
];
