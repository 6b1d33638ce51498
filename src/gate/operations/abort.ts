import type { Verdict } from '../../model/verdict.ts';
import { describeSeveralHolds, NOTHING_TO } from '../../report/sentences.ts';
import { actingFor, type Context } from '../../sessions/context.ts';
import { type Hold, touchesFolder } from '../../sessions/session.ts';
import { Rejection } from '../../system/rejection.ts';
import { stepsToAbort } from '../steps/giving-up.ts';
import { answer } from './answer.ts';
import { takeBackSteps } from './take-back.ts';

/** Takes back the changes in a hold, by default the agent's own, and shelves them as one. */
export function abort(caller: Context, ref?: string): Promise<Verdict> {
  return answer(caller, async () => {
    const hold = findHold(caller, ref);
    const context = actingFor(caller, hold.sessionId);
    const verdict = await takeBackSteps(context, hold.steps, 'aborted', () => stepsToAbort(context, hold));
    context.session.update(() => ({ hold: undefined }));
    return verdict;
  });
}

/** From a terminal, any agent's hold in this workspace will do, as long as it is clear which. */
function findHold({ here, session }: Context, ref: string | undefined): Hold {
  const own = session.read().hold;
  const others = session.isAnonymous ? session.othersHolds() : [];
  const named = [...(own ? [own] : []), ...others].filter(({ id }) => id.startsWith(ref ?? ''));
  const holds = ref ? named : own ? [own] : others.filter((hold) => touchesFolder(hold, here.root));
  if (holds.length > 1) throw new Rejection(describeSeveralHolds(holds.map(({ id }) => id)));
  if (!holds[0]) throw new Rejection(NOTHING_TO.abort);
  return holds[0];
}
