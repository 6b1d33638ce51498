import { type Subscription, timeoutSeconds } from '../shared/subscription.ts';

const WRITING_TOOLS = '^(Edit|MultiEdit|Write|NotebookEdit|Bash|mcp__.+)$';
const WRITING_AND_LIST_TOOLS = '^(Edit|MultiEdit|Write|NotebookEdit|Bash|mcp__.+|TodoWrite|TaskCreate|TaskUpdate)$';

/** The events that Claude Code must send to `keepgreen hook claude-code`. */
export const CLAUDE_CODE_SUBSCRIPTIONS: readonly Subscription[] = [
  { event: 'SessionStart', timeoutSeconds },
  { event: 'PreToolUse', matcher: WRITING_TOOLS, timeoutSeconds },
  { event: 'PostToolUse', matcher: WRITING_AND_LIST_TOOLS, timeoutSeconds },
  { event: 'PostToolUseFailure', matcher: WRITING_TOOLS, timeoutSeconds },
  { event: 'PostToolBatch', timeoutSeconds },
  { event: 'Stop', timeoutSeconds },
  { event: 'SubagentStart', timeoutSeconds },
  { event: 'SubagentStop', timeoutSeconds },
  { event: 'SessionEnd', timeoutSeconds },
];
