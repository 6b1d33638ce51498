import type { Verdict } from '../../model/verdict.ts';
import { describeHold } from '../../report/sentences.ts';
import { plainVerdict } from '../../report/verdict.ts';
import { type Context, readerOf } from '../../sessions/context.ts';
import { newHold } from '../../sessions/progress.ts';
import { answer } from './answer.ts';

/** Opens a hold: nothing is reverted until the tests have been red and pass again. */
export function hold(context: Context): Promise<Verdict> {
  return answer(context, () => {
    const hold = context.session.read().hold ?? newHold(context, 'waiting');
    context.session.update(() => ({ hold }));
    return plainVerdict(context.changeId, 'unchanged', describeHold(hold.id, readerOf(context)));
  });
}
