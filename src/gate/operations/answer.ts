import { measureFiles } from '../../history/measures.ts';
import { saveRecord } from '../../history/recording.ts';
import type { Obstacle } from '../../model/findings.ts';
import type { Verdict } from '../../model/verdict.ts';
import { describeRejection } from '../../report/sentences.ts';
import { composeVerdict, plainVerdict } from '../../report/verdict.ts';
import { audienceOf, type Context } from '../../sessions/context.ts';
import { messageOf } from '../../system/errors.ts';
import { Rejection } from '../../system/rejection.ts';
import type { FileChange } from '../../workspace/entry.ts';
import { InvalidSettings } from '../../workspace/settings.ts';
import { obstructed } from '../decision.ts';
import { type Lock, NestedCall, recoverIfAbandoned } from '../execution/lock.ts';
import { type Change, judge } from '../judge.ts';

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
  const notices = waitingNotices(context);
  // Good news is not passed on late: by then it may no longer be true.
  const isUrgent = ['reverted', 'flagged', 'held'].includes(verdict.outcome);
  context.ifUnheard?.(() => {
    for (const text of isUrgent ? [verdict.text, ...notices] : notices) context.session.notify(text);
  });
  return { ...verdict, text: [verdict.text, ...notices].filter(Boolean).join('\n') };
}

/** Judges a change that is on disk. If that fails, the change stays. */
export async function judgeOrKeep(context: Context, lock: Lock, change: Change): Promise<Verdict> {
  try {
    return await judge(context, lock, change);
  } catch (error) {
    lock.journal.recover();
    const verdict = unverified(context, change.files, obstacleOf(error));
    const step = { id: verdict.id, files: change.files };
    // It can still be undone, and the stop gate will look at it.
    saveRecord(context, lock.workspaces, { verdict, files: change.files, source: change.source, place: 'disk' });
    context.session.update(({ steps, hold }) => ({
      steps: [...steps, step],
      hold: hold && { ...hold, steps: [...hold.steps, step] },
    }));
    return verdict;
  }
}

export function unverified(context: Context, files: readonly FileChange[], obstacle: Obstacle): Verdict {
  return composeVerdict(
    {
      id: context.changeId,
      decision: { outcome: 'unverified', obstacle },
      findings: obstructed(obstacle),
      files: measureFiles(context.blobs, files),
      notes: [],
      announced: false,
    },
    audienceOf(context),
  );
}

export function obstacleOf(error: unknown): Obstacle {
  if (error instanceof NestedCall) return { kind: 'nested' };
  if (error instanceof InvalidSettings) return { kind: 'invalid-settings', reason: error.message };
  return { kind: 'own-fault', reason: messageOf(error) };
}

function waitingNotices({ session }: Context): string[] {
  try {
    return session.takeNotices();
  } catch {
    return [];
  }
}
