// The JSON that Claude Code sends to a hook and reads from it. Other harnesses have taken over its shapes.

import { z } from 'zod';
import type { Stopping } from '../../model/stopping.ts';

export const hookEventSchema = z.object({
  hook_event_name: z.string(),
  session_id: z.string(),
  cwd: z.string(),
  tool_name: z.string().default(''),
  stop_hook_active: z.boolean().default(false),
});

/** A subagent is a session of its own, whose id starts with that of its parent. */
export function sessionIdOf({ session_id, agent_id }: { session_id: string; agent_id?: string | null }): string {
  return agent_id ? `${session_id}/${agent_id}` : session_id;
}

/** Nothing is printed for `undefined`. */
export type Reply = object | undefined;

/** With no reason there is no answer at all, since `allow` would skip the user's permission prompt. */
export function deny(reason: string | undefined): Reply {
  return reason
    ? specificTo('PreToolUse', { permissionDecision: 'deny', permissionDecisionReason: reason })
    : undefined;
}

export function addContext(event: string, text: string): Reply {
  return specificTo(event, { additionalContext: text });
}

export function specificTo(event: string, fields: Record<string, unknown>): Reply {
  const given = Object.entries(fields).filter(([, value]) => value);
  return given.length > 0 ? { hookSpecificOutput: { hookEventName: event, ...Object.fromEntries(given) } } : undefined;
}

export function replyToStop(stopping: Stopping): Reply {
  if (stopping.outcome === 'sent-back') return { decision: 'block', reason: stopping.forAgent };
  return stopping.forPerson ? { systemMessage: stopping.forPerson } : undefined;
}
