import type { Context } from '../../sessions/context.ts';
import { cancelOwnBackgroundRun } from '../execution/background.ts';

/** Drops all that is kept about an agent that has gone. Its shelved changes stay. */
export function endSession(context: Context): void {
  const { calls, session } = context;
  cancelOwnBackgroundRun(context);
  for (const call of calls.all()) if (call.stream === session.id) calls.remove(call);
  session.end();
}
