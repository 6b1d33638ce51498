import { setTimeout as delay, setImmediate } from 'node:timers/promises';
import type { AgentEndEvent, ExtensionAPI, ExtensionContext } from '@mariozechner/pi-coding-agent';
import {
  asLate,
  dismissStop,
  STOP_WAIT_MS,
  stillRunning,
  stopUntilDismissed,
} from '../../gate/operations/late-stop.ts';
import { describeUnjudgedCall } from '../../report/harnesses.ts';
import { keepReceipt } from '../../sessions/last-receipt.ts';
import { attempt, messageOf } from '../../system/errors.ts';
import { messageFor, type PiSession, tellPerson } from './session.ts';

export function gateStops(pi: ExtensionAPI, session: PiSession): void {
  let work: { done: Promise<void>; finish(): void } | undefined;
  let wasSentBack = false;

  pi.on('agent_start', () => {
    work ??= deferred();
  });

  pi.on('tool_call', (_event, ctx) => void attempt(() => dismissStop(session.open(ctx).session)));

  pi.on('agent_end', async (event, ctx) => {
    const settled = settle(event, ctx);
    if (!ctx.hasUI) return settled;
    const failed = settled.catch((error: unknown) => tellPerson(ctx, describeUnjudgedCall(messageOf(error))));
    const isSlow = await Promise.race([failed, delay(STOP_WAIT_MS, true, { ref: false })]);
    if (isSlow) ctx.ui.notify(stillRunning(session.open(ctx)), 'info');
  });

  // `pi -p` shuts down without waiting for `agent_end`. If it is not idle, it is being killed.
  pi.on('session_shutdown', async (_event, ctx) => {
    if (ctx.hasUI || !ctx.isIdle()) return;
    while (work) {
      await work.done;
      // The events of a later prompt may have been queued behind that stop.
      await setImmediate();
    }
  });

  async function settle(event: AgentEndEvent, ctx: ExtensionContext): Promise<void> {
    const again = wasSentBack;
    wasSentBack = false;
    try {
      wasSentBack = !wasCutShort(event) && (await sendBackIfAmiss(ctx, again));
    } finally {
      if (!wasSentBack) {
        work?.finish();
        work = undefined;
      }
    }
  }

  async function sendBackIfAmiss(ctx: ExtensionContext, again: boolean): Promise<boolean> {
    // A message that is sent while the run is still winding down would be queued and never read.
    await setImmediate();
    const context = session.open(ctx);
    const outcome = await stopUntilDismissed(context, { again });
    keepReceipt(context.session, outcome);
    const isLate = ctx.hasUI && Date.now() - context.began >= STOP_WAIT_MS;
    const stopping = outcome && isLate ? asLate(outcome) : outcome;
    if (stopping?.outcome === 'sent-back') {
      pi.sendMessage(messageFor(stopping.forAgent, { display: true }), { triggerTurn: true, deliverAs: 'followUp' });
    } else if (stopping?.forPerson) {
      tellPerson(ctx, stopping.forPerson, stopping.isRoutine ? 'info' : 'warning');
    }
    return stopping?.outcome === 'sent-back';
  }
}

/** The person interrupted the agent, or its model failed. */
function wasCutShort({ messages }: AgentEndEvent): boolean {
  const reason = messages.findLast((message) => message.role === 'assistant')?.stopReason;
  return reason === 'aborted' || reason === 'error';
}

function deferred(): { done: Promise<void>; finish(): void } {
  let finish = (): void => {};
  const done = new Promise<void>((resolve) => {
    finish = resolve;
  });
  return { done, finish };
}
