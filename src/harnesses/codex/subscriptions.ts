import { type Subscription, timeoutSeconds } from '../shared/subscription.ts';

const WRITING_TOOLS = '^(apply_patch|Bash)$';

/** The events that Codex CLI must send to `keepgreen hook codex`. */
export const CODEX_SUBSCRIPTIONS: readonly Subscription[] = [
  { event: 'SessionStart', timeoutSeconds },
  { event: 'PreToolUse', matcher: WRITING_TOOLS, timeoutSeconds },
  { event: 'PostToolUse', matcher: WRITING_TOOLS, timeoutSeconds },
  { event: 'Stop', timeoutSeconds },
];
