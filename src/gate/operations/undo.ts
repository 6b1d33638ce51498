import { latestChange } from '../../history/queries.ts';
import type { Verdict } from '../../model/verdict.ts';
import { NOTHING_TO } from '../../report/sentences.ts';
import { actingFor, type Context } from '../../sessions/context.ts';
import { Rejection } from '../../system/rejection.ts';
import { answerOnce } from './resent.ts';
import { takeBackSteps } from './take-back.ts';

/** Takes back the last change that stayed, and shelves it. */
export function undo(caller: Context): Promise<Verdict> {
  return answerOnce(caller, () => {
    const record = latestChange(caller, ({ place, files }) => place === 'disk' && files.length > 0);
    if (!record) throw new Rejection(NOTHING_TO.undo);
    return takeBackSteps(actingFor(caller, record.stream), [{ id: record.verdict.id, files: record.files }], 'undone');
  });
}
