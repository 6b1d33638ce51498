// Changes in several steps: hold, resume, abort and undo.

import { type ChangeRecord, findChange, History, moveRecords } from '../../history/records.ts';
import type { Verdict } from '../../model/verdict.ts';
import { describeConflicts, describeHold, describeSeveralHolds, NOTHING_TO } from '../../report/sentences.ts';
import { plainVerdict } from '../../report/verdict.ts';
import { audienceOf, type Context } from '../../sessions/context.ts';
import { newHold } from '../../sessions/progress.ts';
import { type Hold, Session, touchesFolder } from '../../sessions/session.ts';
import { Rejection } from '../../system/rejection.ts';
import { workspacesOfChange } from '../../workspace/workspace.ts';
import { replay } from '../../workspace/writing/replay.ts';
import { withLock } from '../execution/lock.ts';
import { answer, judgeOrKeep } from './answer.ts';
import { writeOrReject } from './apply.ts';
import { answerOnce } from './repeats.ts';
import { takeBackSteps } from './take-back.ts';

export function hold(context: Context): Promise<Verdict> {
  return answer(context, () => {
    const hold = context.session.read().hold ?? newHold(context, 'waiting');
    context.session.update(() => ({ hold }));
    return plainVerdict(context.changeId, 'unchanged', describeHold(hold.id, audienceOf(context)));
  });
}

/** Puts a shelved change back, by default the latest, and opens a hold. */
export function resume(caller: Context, ref?: string): Promise<Verdict> {
  return answerOnce(caller, () => {
    const record = ref === undefined ? latest(caller, ({ place }) => place === 'shelf') : findChange(caller.home, ref);
    if (!record) throw new Rejection(NOTHING_TO.resume);
    // With no session of its own, the command acts for the agent whose change it is.
    const context = caller.session.isAnonymous ? actingFor(caller, record) : caller;
    const { blobs, changeId, home, session } = context;
    return withLock(context, workspacesOfChange(home, record.files), (lock) => {
      const { files, conflicts } = replay(blobs, [record.files]);
      if (conflicts.length > 0)
        throw new Rejection(describeConflicts(conflicts, record.verdict.id, audienceOf(context)));
      if (files.length === 0) return plainVerdict(changeId, 'unchanged', NOTHING_TO.putBack);
      writeOrReject(lock.journal, changeId, files);
      moveRecords(home, [record.verdict.id], 'resumed');
      session.update(({ hold, shelved }) => ({
        hold: hold ?? newHold(context, 'red'),
        shelved: shelved.filter(({ id }) => id !== record.verdict.id),
      }));
      return judgeOrKeep(context, lock, { files, source: 'edit', announced: false, anchors: [] });
    });
  });
}

/** Takes back the changes in a hold, by default the agent's own, and shelves them as one. */
export function abort(caller: Context, ref?: string): Promise<Verdict> {
  return answer(caller, async () => {
    const hold = findHold(caller, ref);
    const context = actingFor(caller, hold);
    const verdict = await takeBackSteps(context, hold.steps, 'aborted');
    context.session.update(() => ({ hold: undefined }));
    return verdict;
  });
}

/** Takes back the last change that stayed, and shelves it. */
export function undo(caller: Context): Promise<Verdict> {
  return answerOnce(caller, () => {
    const record = latest(caller, ({ place, files }) => place === 'disk' && files.length > 0);
    if (!record) throw new Rejection(NOTHING_TO.undo);
    return takeBackSteps(actingFor(caller, record), [{ id: record.verdict.id, files: record.files }], 'undone');
  });
}

/** An agent's own latest change anywhere. From a terminal, anybody's in this workspace. */
function latest({ home, here, session }: Context, wanted: (record: ChangeRecord) => boolean): ChangeRecord | undefined {
  const isVisible = (record: ChangeRecord): boolean =>
    record.stream === session.id || (session.isAnonymous && record.root === here.root);
  return History.all(home)
    .flatMap((history) => history.find((record) => isVisible(record) && wanted(record)) ?? [])
    .sort((a, b) => b.at - a.at)[0];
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

function actingFor(context: Context, { stream }: { stream: string }): Context {
  return { ...context, session: new Session(context.home, stream) };
}
