// What an agent reads from the text of a verdict.

import { z } from 'zod';

const replySchema = z.object({
  reason: z.string().optional(),
  systemMessage: z.string().optional(),
  hookSpecificOutput: z.object({ additionalContext: z.string().optional() }).optional(),
});
const OUTCOME = /^(?:OK|KEPT|SO FAR|UNVERIFIED|HELD|REVERTED|FLAGGED|REJECTED|NOT REVERTED|RED)\b/m;

/** The part of a Claude Code hook's reply that reaches the model. */
export function readReply(json: string): string {
  const { reason, hookSpecificOutput } = replySchema.parse(JSON.parse(json || '{}'));
  return reason ?? hookSpecificOutput?.additionalContext ?? '';
}

/** The part that only the person sees. */
export function readMessage(json: string): string {
  return replySchema.parse(JSON.parse(json || '{}')).systemMessage ?? '';
}

/** Its first words, such as `ok`, `so far` or `reverted`. Notices of earlier changes may come before them. */
export function outcomeOf(text: string): string {
  return OUTCOME.exec(text)?.[0].toLowerCase() ?? 'none';
}

/** Whether it tells of a failure that was found after the agent had gone on. */
export function hasLateNotice(text: string): boolean {
  return /^LATE /m.test(text);
}

export function saysTestsPass(text: string): boolean {
  return /^(?:OK|KEPT): tests pass/m.test(text);
}

export function resumeRefOf(text: string): string | undefined {
  return [...text.matchAll(/keepgreen resume (\w+)$/gm)].at(-1)?.[1];
}

/** Whether a revert says that an update of the test brings the change back. */
export function offersComeback(text: string): boolean {
  return /^Intended.*comes back/m.test(text);
}

/** Whether a revert took a whole hold back. */
export function isCutShort(text: string): boolean {
  return outcomeOf(text) === 'reverted' && text.includes('mended nothing');
}
