import { measureFiles } from '../../history/measures.ts';
import { saveRecord } from '../../history/recording.ts';
import { dropSecretCopies } from '../../history/secret-copies.ts';
import type { Obstacle } from '../../model/findings.ts';
import type { Verdict } from '../../model/verdict.ts';
import { withCheckNews } from '../../report/checks.ts';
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
import { isMidStep } from '../checks/launch.ts';
import { hasNews, takeNews } from '../checks/news.ts';
import { type Lock, NestedCall, recoverIfAbandoned } from '../execution/lock.ts';
import { judge } from '../judge.ts';
import { unverified } from '../verdict.ts';

/** The gate never wedges the agent: whatever goes wrong becomes a verdict. Waiting notices are added to it. */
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
  verdict = await withNewsOfChecks(context, verdict).catch(() => verdict);
  dropSecretCopies(context.home);
  const notices = waitingNotices(context);
  // Good news is not passed on late: by then it may no longer be true.
  const isUrgent = ['reverted', 'flagged', 'held'].includes(verdict.outcome);
  context.ifAnswerIsLost?.(() => {
    for (const text of isUrgent ? [verdict.text, ...notices] : notices) context.session.notify(text);
  });
  return { ...verdict, text: [verdict.text, ...notices].filter(Boolean).join('\n') };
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

/** News of the checks waits while the agent has something more urgent to read, or a step to finish. */
async function withNewsOfChecks(context: Context, verdict: Verdict): Promise<Verdict> {
  const { calls, session } = context;
  if (!hasNews(context) || !['kept', 'unverified', 'unchanged', 'flagged'].includes(verdict.outcome)) return verdict;
  const awaitsVerdict = calls.all().some(({ stream, ended }) => stream === session.id && ended !== undefined);
  if (awaitsVerdict || isMidStep(session.read())) return verdict;
  return withCheckNews(verdict, await takeNews(context), readerOf(context));
}

function waitingNotices({ session }: Context): string[] {
  try {
    return session.takeNotices();
  } catch {
    return [];
  }
}
