import { latestChange } from '../../history/queries.ts';
import { findChange, moveRecords } from '../../history/records.ts';
import type { Verdict } from '../../model/verdict.ts';
import { describeConflicts, NOTHING_TO } from '../../report/sentences.ts';
import { plainVerdict } from '../../report/verdict.ts';
import { actingFor, type Context, readerOf } from '../../sessions/context.ts';
import { newHold } from '../../sessions/progress.ts';
import { Rejection } from '../../system/rejection.ts';
import { workspacesOfChange } from '../../workspace/workspace.ts';
import { replay } from '../../workspace/writing/replay.ts';
import { withLock } from '../execution/lock.ts';
import { judgeOrKeep, writeOrReject } from './answer.ts';
import { answerOnce } from './resent.ts';

/** Puts a shelved change back, by default the latest, and opens a hold. */
export function resume(caller: Context, ref?: string): Promise<Verdict> {
  return answerOnce(caller, () => {
    const record =
      ref === undefined ? latestChange(caller, ({ place }) => place === 'shelf') : findChange(caller.home, ref);
    if (!record) throw new Rejection(NOTHING_TO.resume);
    // With no session of its own, the command acts for the agent whose change it is.
    const context = caller.session.isAnonymous ? actingFor(caller, record.sessionId) : caller;
    const { blobs, changeId, home, session } = context;
    return withLock(context, workspacesOfChange(home, record.files), (lock) => {
      const { files, conflicts } = replay(blobs, [record.files]);
      if (conflicts.length > 0) throw new Rejection(describeConflicts(conflicts, record.verdict.id, readerOf(context)));
      if (files.length === 0) return plainVerdict(changeId, 'unchanged', NOTHING_TO.putBack);
      writeOrReject(lock.journal, files);
      moveRecords(home, [record.verdict.id], 'resumed');
      session.update(({ hold, shelved }) => ({
        hold: hold ?? newHold(context, 'red'),
        shelved: shelved.filter(({ id }) => id !== record.verdict.id),
      }));
      return judgeOrKeep(context, lock, {
        files,
        source: 'edit',
        toolSaidDone: false,
        linkBackups: [],
        repeats: record,
      });
    });
  });
}
