import { pruneIfDue } from '../history/pruning.ts';
import type { Verdict } from '../model/verdict.ts';
import { type Context, deadlineOf } from '../sessions/context.ts';
import { advance } from '../sessions/progress.ts';
import { type Change, changeUnderTest, enterHold } from './capture/change.ts';
import { decide } from './decision.ts';
import { cancelBackgroundRuns, finishInBackground } from './execution/background.ts';
import { gatherEvidence } from './execution/gathering.ts';
import type { Lock } from './execution/lock.ts';
import { rememberEvidence } from './execution/remembering.ts';
import { restoreOldBytes } from './execution/restoring.ts';
import { planTests } from './plan/test-plan.ts';
import { recordVerdict } from './verdict.ts';

/** Tests a change that is on disk, and keeps it or puts the old bytes back. Every verdict on a change comes from here. */
export async function judge(context: Context, { workspaces, journal }: Lock, change: Change): Promise<Verdict> {
  cancelBackgroundRuns(workspaces);
  journal.noteOnDisk(change.files);

  const hold = enterHold(context, change.files);
  const plan = await planTests(context, workspaces, changeUnderTest(context, workspaces, change, hold));
  const evidence = await gatherEvidence(context, plan, {
    purpose: { kind: 'change', hold: hold?.id },
    journal: plan.doubt ? undefined : journal,
    deadline: deadlineOf(context),
  });
  const decision = decide(evidence.findings, { holding: !!hold, doubt: plan.doubt ?? evidence.doubt });

  // Recorded first, so that a change is on the shelf before it leaves the disk.
  const judged = { change, hold, plan, evidence, decision };
  let { verdict, step } = recordVerdict(context, judged);
  if (decision.outcome === 'reverted') {
    const doubt = restoreOldBytes(context, journal, evidence.step, change.linkBackups);
    if (doubt) ({ verdict, step } = recordVerdict(context, { ...judged, decision: { outcome: 'flagged', doubt } }));
  }

  try {
    context.session.update((state) => advance(state, step).state);
    await rememberEvidence(context, plan, evidence, { stays: verdict.outcome !== 'reverted' });
    if (decision.outcome === 'unverified' && decision.obstacle.kind === 'timeout' && !hold)
      finishInBackground(context, workspaces);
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
