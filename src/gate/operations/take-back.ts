import { measureFiles } from '../../history/measures.ts';
import { saveRecord } from '../../history/recording.ts';
import { History, noteTakenBack } from '../../history/records.ts';
import type { Verdict } from '../../model/verdict.ts';
import { describeConflicts, describeDroppedSecrets, describeOnlyCopies } from '../../report/sentences.ts';
import { composeTakenBack } from '../../report/verdict.ts';
import { forgetFailures } from '../../results/red-lists.ts';
import { type Context, readerOf } from '../../sessions/context.ts';
import { afterTakingBack } from '../../sessions/progress.ts';
import type { Step } from '../../sessions/session.ts';
import { filesOfSteps, workspacesOfSteps } from '../../sessions/steps.ts';
import { takeOverUnsettled } from '../../sessions/unsettled.ts';
import { Rejection } from '../../system/rejection.ts';
import { isSecretFile } from '../../system/secret-files.ts';
import { reverse } from '../../workspace/entry.ts';
import { movePins } from '../../workspace/state/pins.ts';
import { takeBack } from '../../workspace/writing/replay.ts';
import { withLock } from '../execution/lock.ts';
import { pathsLeft } from '../steps/takeable.ts';
import { writeOrReject } from './answer.ts';

/** Takes what `choose` gives of some steps off the disk, and shelves it as one change. No tests run. */
export function takeBackSteps(
  context: Context,
  steps: readonly Step[],
  how: 'aborted' | 'undone',
  choose: () => Promise<Step[]>,
): Promise<Verdict> {
  const { blobs, changeId: id, home, session } = context;
  const workspaces = workspacesOfSteps(context, steps);
  return withLock(context, workspaces, async ({ journal }) => {
    const taken = await choose();
    const reader = readerOf(context);
    const dropped = filesOfSteps(taken).filter(
      ({ path, before }) => isSecretFile(path) && before.kind === 'file' && !blobs.find(before.hash),
    );
    if (dropped.length > 0)
      throw new Rejection(
        describeDroppedSecrets(
          dropped.map(({ path }) => path),
          reader,
        ),
      );
    const left = pathsLeft(steps, taken);
    const { files, conflicts } = takeBack(
      blobs,
      taken.map((step) => step.files),
    );
    if (conflicts.length > 0) throw new Rejection(describeConflicts(conflicts, steps.at(-1)?.id ?? id, reader));
    if (how === 'undone' && files.length === 0 && left.length > 0)
      throw new Rejection(describeOnlyCopies(left, reader));
    const outcome = files.length > 0 ? 'unverified' : 'unchanged';
    const verdict = composeTakenBack({ id, how, outcome, left, files: measureFiles(blobs, files) }, reader);
    if (files.length > 0) saveRecord(context, { verdict, files: reverse(files), source: 'edit', place: 'shelf' });
    try {
      writeOrReject(journal, files);
    } catch (error) {
      for (const { store } of workspaces) new History(store).forget(id);
      throw error;
    }

    const failures = noteTakenBack(home, taken).flatMap((record) => record.failures);
    for (const workspace of workspaces) {
      forgetFailures(workspace, failures);
      movePins(workspace, blobs, files);
    }
    session.update((state) => afterTakingBack(state, taken, { id, at: context.began, files }));
    // A hold that is gone may have hidden what others broke meanwhile.
    takeOverUnsettled(context);
    return verdict;
  });
}
