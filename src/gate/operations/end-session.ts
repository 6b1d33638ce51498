import { dropSecretCopies } from '../../history/secret-copies.ts';
import { endWorkers } from '../../scheduling/workers.ts';
import type { Context } from '../../sessions/context.ts';
import { workspacesOfSteps } from '../../sessions/steps.ts';
import { leaveUnsettled } from '../../sessions/unsettled.ts';
import { endStop } from './late-stop.ts';

/** Drops all that is kept about an agent that has gone, and ends its background work. Its shelved changes stay. */
export async function endSession(context: Context): Promise<void> {
  const { here, session } = context;
  await endStop(session);
  const workspaces = [here, ...workspacesOfSteps(context, session.read().steps)];
  for (const workspace of workspaces) await endWorkers(workspace, session.id);
  forgetSession(context);
}

/** The part of `endSession` that needs no waiting. */
export function forgetSession(context: Context): void {
  const { calls, home, session } = context;
  if (context.isStepwise) leaveUnsettled(context);
  for (const call of calls.all()) if (call.sessionId === session.id) calls.remove(call);
  session.end();
  dropSecretCopies(home);
}
