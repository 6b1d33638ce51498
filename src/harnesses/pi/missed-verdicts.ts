import type { ExtensionAPI } from '@mariozechner/pi-coding-agent';
import { judgeCalls } from '../../gate/operations/judge-calls.ts';
import type { Verdict } from '../../model/verdict.ts';
import { withVerdict } from './results.ts';
import type { PiSession } from './session.ts';

/**
 * When the last call of a step is invalid or blocked, no `tool_result` is left to carry the verdict. It is then added
 * on the way to the model, and again for each later request, since pi does not store what `context` returns.
 */
export function tellMissedVerdicts(pi: ExtensionAPI, session: PiSession): void {
  const verdicts = new Map<string, Verdict>();
  pi.on('context', async ({ messages }, ctx) => {
    const callId = messages.findLast((message) => message.role === 'toolResult')?.toolCallId;
    if (callId && !verdicts.has(callId)) {
      const verdict = await judgeCalls(session.open(ctx), { toolSaidDone: true });
      if (verdict.text) verdicts.set(callId, verdict);
    }
    return {
      messages: messages.map((message) => {
        if (message.role !== 'toolResult') return message;
        const verdict = verdicts.get(message.toolCallId);
        return verdict ? { ...message, ...withVerdict(message, verdict) } : message;
      }),
    };
  });
}
