// A commit or a push waits for the tests and checks that are owed, and is refused once for what they find.

import { describeRefusedCommit } from '../../report/stop.ts';
import { isOfWork, knownFailures } from '../../results/red-lists.ts';
import { type Context, readerOf } from '../../sessions/context.ts';
import { afterOwedTests } from '../../sessions/progress.ts';
import { startOf } from '../../sessions/session.ts';
import { digest } from '../../system/digest.ts';
import { type Owed, runOwedPortion } from '../background/owed-tests.ts';
import { workspacesOfSteps } from '../capture/net-steps.ts';
import { settleChecks } from '../checks/settling.ts';
import { withLock } from '../execution/lock.ts';

/** Nothing, if the command may run. */
export async function whyNotToCommit(context: Context): Promise<string | undefined> {
  const { session } = context;
  const { steps, hold } = session.read();
  // Whoever has asked for a hold knows that the tree is red.
  if (steps.length === 0 || (hold && !hold.automatic)) return undefined;
  const workspaces = workspacesOfSteps(context, steps);
  await withLock(context, workspaces, async () => {
    for (const workspace of workspaces) {
      let owed: Owed | undefined;
      do owed = await runOwedPortion(context, workspace, { earlier: owed, isAwaited: true });
      while (owed);
    }
  });
  const failures = workspaces.flatMap(knownFailures).filter((failure) => isOfWork(failure, startOf(steps)));
  const { introduced } = await settleChecks(context, steps);

  const subjects = [...failures.map(({ key }) => key), ...introduced.map(({ file, message }) => `${file} ${message}`)];
  const untold = subjects.filter((subject) => session.isFirstMention(digest(`commit ${startOf(steps)} ${subject}`)));
  if (untold.length === 0) return undefined;
  for (const { tested } of session.inbox.take('late-failure')) session.update((state) => afterOwedTests(state, tested));
  return describeRefusedCommit(failures, introduced, readerOf(context));
}
