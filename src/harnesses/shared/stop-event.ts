import { type StopOptions, stop } from '../../gate/operations/stop.ts';
import type { Context } from '../../sessions/context.ts';
import { type Reply, replyToStop } from './hook-protocol.ts';
import { endSession } from './tool-use.ts';

/** A subagent gets no event for the end of its session, so its last stop ends that. */
export async function answerStop(
  context: Context,
  { isSubagent, ...options }: StopOptions & { isSubagent: boolean },
): Promise<Reply> {
  const stopping = await stop(context, options);
  if (isSubagent && stopping.outcome === 'stopped') await endSession(context);
  return replyToStop(stopping);
}
