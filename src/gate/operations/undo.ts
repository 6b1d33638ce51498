import { latestChange } from '../../history/queries.ts';
import { type ChangeRecord, findChange } from '../../history/records.ts';
import type { Verdict } from '../../model/verdict.ts';
import { NOTHING_TO } from '../../report/sentences.ts';
import { actingFor, type Context } from '../../sessions/context.ts';
import { Rejection } from '../../system/rejection.ts';
import { takeableSteps } from '../steps/takeable.ts';
import { answerOnce } from './resent.ts';
import { takeBackSteps } from './take-back.ts';

/** Takes back a change that stayed, by default the last, and shelves it. */
export function undo(caller: Context, ref?: string): Promise<Verdict> {
  return answerOnce(caller, () => {
    const isKept = ({ place, files }: ChangeRecord): boolean => place === 'disk' && files.length > 0;
    const record = ref === undefined ? latestChange(caller, isKept) : findChange(caller.home, ref);
    if (!record) throw new Rejection(NOTHING_TO.undo);
    if (!isKept(record)) throw new Rejection('that change is not on disk.');
    const steps = [{ id: record.verdict.id, files: record.files }];
    return takeBackSteps(actingFor(caller, record.sessionId), steps, 'undone', () => takeableSteps(caller, steps));
  });
}
