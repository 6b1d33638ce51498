import { dropSecretCopies } from '../../history/secret-copies.ts';
import type { Context } from '../../sessions/context.ts';
import { leaveUnsettled } from '../../sessions/unsettled.ts';
import { RUN_CHECKS } from '../checks/launch.ts';
import { workspacesOfSteps } from '../checks/plan.ts';
import { FINISH_RUN } from '../execution/background.ts';
import type { Worker } from '../execution/detached-command.ts';

/** Drops all that is kept about an agent that has gone, and ends its background work. Its shelved changes stay. */
export async function endSession(context: Context): Promise<void> {
  const { here, session } = context;
  const workspaces = [here, ...workspacesOfSteps(context, session.read().steps)];
  const isOwn = (worker: Worker): boolean => worker.session === session.id;
  await Promise.all([FINISH_RUN, RUN_CHECKS].map((command) => command.end(context, workspaces, isOwn)));
  forgetSession(context);
}

/** The part of `endSession` that needs no waiting. */
export function forgetSession(context: Context): void {
  const { calls, home, session } = context;
  if (context.isStepwise) leaveUnsettled(context);
  for (const call of calls.all()) if (call.stream === session.id) calls.remove(call);
  session.end();
  dropSecretCopies(home);
}
