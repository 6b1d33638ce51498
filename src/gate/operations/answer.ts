import { measureFiles } from '../../history/measures.ts';
import { saveRecord } from '../../history/recording.ts';
import { dropSecretCopies } from '../../history/secret-copies.ts';
import type { Obstacle } from '../../model/findings.ts';
import type { Verdict } from '../../model/verdict.ts';
import { describeRejection } from '../../report/sentences.ts';
import { composeLeftOffDisk, plainVerdict } from '../../report/verdict.ts';
import { type Context, readerOf } from '../../sessions/context.ts';
import { addUntested } from '../../sessions/progress.ts';
import { messageOf } from '../../system/errors.ts';
import { Rejection } from '../../system/rejection.ts';
import type { FileChange } from '../../workspace/entry.ts';
import { InvalidSettings } from '../../workspace/settings.ts';
import type { Journal } from '../../workspace/writing/journal.ts';
import type { Change } from '../capture/change.ts';
import { type Lock, NestedCall, recoverIfAbandoned } from '../execution/lock.ts';
import { judge } from '../judge.ts';
import { withNews } from '../news/telling.ts';
import { unverified } from '../verdict.ts';

/** The gate never wedges the agent: whatever goes wrong becomes a verdict. Waiting news is added to it. */
export async function answer(context: Context, work: () => Verdict | Promise<Verdict>): Promise<Verdict> {
  let verdict: Verdict;
  try {
    // If this fails, so does any work that depends on it, and with the right outcome.
    await recoverIfAbandoned(context).catch(() => {});
    verdict = await work();
  } catch (error) {
    verdict =
      error instanceof Rejection
        ? plainVerdict(context.changeId, 'rejected', describeRejection(error.message))
        : unverified(context, [], obstacleOf(error));
  }
  const {
    verdict: told,
    texts,
    late,
  } = await withNews(context, verdict).catch(() => ({ verdict, texts: [], late: [] }));
  dropSecretCopies(context.home);
  // Good news and late results are not passed on: by then they may no longer be true.
  const isUrgent = ['reverted', 'flagged', 'held'].includes(told.outcome);
  context.ifAnswerIsLost?.(() => {
    for (const text of isUrgent ? [told.text, ...texts] : texts) context.session.inbox.putText(text);
  });
  return { ...told, text: [told.text, ...texts, ...late].filter(Boolean).join('\n') };
}

/** Judges a change that is on disk. If that fails, the change stays. */
export async function judgeOrKeep(context: Context, lock: Lock, change: Change): Promise<Verdict> {
  const { changeId: id, blobs, session } = context;
  const { files, source } = change;
  try {
    return await judge(context, lock, change);
  } catch (error) {
    // The journal still has the change, and the next call that can write shelves it.
    if (lock.journal.isLeftOffDisk)
      return composeLeftOffDisk({ id, reason: messageOf(error), files: measureFiles(blobs, files) }, readerOf(context));
    const verdict = unverified(context, files, obstacleOf(error));
    saveRecord(context, { verdict, files, source, place: 'disk' });
    session.update((state) => addUntested(state, { id, at: context.began, files }));
    return verdict;
  }
}

export function writeOrReject(journal: Journal, files: FileChange[]): void {
  try {
    journal.write(files);
  } catch (error) {
    throw new Rejection(`cannot write: ${messageOf(error)}.`);
  }
}

export function obstacleOf(error: unknown): Obstacle {
  if (error instanceof NestedCall) return { kind: 'nested' };
  if (error instanceof InvalidSettings) return { kind: 'invalid-settings', reason: error.message };
  return { kind: 'own-fault', reason: messageOf(error) };
}
