import { pruneIfDue } from '../history/pruning.ts';
import { moveRecords, noteTakenBack } from '../history/records.ts';
import type { Verdict } from '../model/verdict.ts';
import type { Context } from '../sessions/context.ts';
import { afterVerdict } from '../sessions/progress.ts';
import { gitPosition } from '../workspace/git.ts';
import { assess } from './assessment.ts';
import { startBackgroundWork } from './background/starting.ts';
import { type Change, enterHold } from './capture/change.ts';
import type { Lock } from './execution/lock.ts';
import { rememberEvidence } from './execution/remembering.ts';
import { restoreOldBytes } from './execution/restoring.ts';
import { noteBlinded } from './remarks/telling.ts';
import { reviewStep } from './steps/review.ts';
import { recordRest, recordVerdict } from './verdict.ts';

/** Tests a change that is on disk, and keeps it or puts the old bytes back. Every verdict on a change comes from here. */
export async function judge(context: Context, lock: Lock, sent: Change): Promise<Verdict> {
  const { workspaces, journal } = lock;
  journal.noteOnDisk(sent.files);

  const positions = {
    ...Object.fromEntries(workspaces.map(({ root }) => [root, gitPosition(root)])),
    ...sent.positions,
  };
  const first = await assess(context, lock, { ...sent, positions }, { hold: enterHold(context, sent.files) });
  const assessment = await reviewStep(context, lock, first);
  const { change, plan, evidence, decision } = assessment;

  // Recorded first, so that a change is on the shelf before it leaves the disk.
  let { verdict, step } = recordVerdict(context, assessment);
  if (decision.outcome === 'reverted') {
    const doubt = restoreOldBytes(context, journal, evidence.stepFiles, change.linkBackups);
    if (doubt) ({ verdict, step } = recordVerdict(context, { ...assessment, decision: { outcome: 'flagged', doubt } }));
  }

  try {
    context.session.update((state) => afterVerdict(state, step).state);
    if (change.givesUp && verdict.outcome === 'reverted') {
      noteTakenBack(
        context.home,
        change.givesUp.taken.filter(({ id }) => id !== verdict.id),
      );
    }
    if (change.givesUp) recordRest(context, first, change.givesUp);
    if (change.bringsBack) moveRecords(context.home, [change.bringsBack], 'resumed');
    if (verdict.outcome !== 'reverted') noteBlinded(context, verdict.id, evidence);
    await rememberEvidence(context, plan, evidence, { stays: verdict.outcome !== 'reverted' });
    startBackgroundWork(context, workspaces);
    pruneIfDue(
      context.home,
      workspaces.map(({ store }) => store),
    );
  } catch (error) {
    // A revert has happened by now, and must be told even if it cannot be remembered.
    if (verdict.outcome !== 'reverted') throw error;
  }
  return verdict;
}
