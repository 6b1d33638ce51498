// A commit or a push waits for the tests and checks that are owed, and is refused once for what they find.

import { RunLog } from '../../history/run-log.ts';
import { narrowTo } from '../../model/failures.ts';
import type { Failure } from '../../model/findings.ts';
import { describeRefusedCommit } from '../../report/stop.ts';
import { isOfWork, knownFailures, readRedList } from '../../results/red-lists.ts';
import { type Context, readerOf } from '../../sessions/context.ts';
import { findWork } from '../../sessions/finished-work.ts';
import { afterOwedTests } from '../../sessions/progress.ts';
import { startOf } from '../../sessions/session.ts';
import { workspacesOfSteps } from '../../sessions/steps.ts';
import { digest } from '../../system/digest.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { type Owed, runOwedPortion } from '../background/owed-tests.ts';
import { settleChecks } from '../checks/settling.ts';
import { aloneIfNeeded } from '../execution/data-guard.ts';
import { withLock } from '../execution/lock.ts';
import { runPart } from '../execution/on-request.ts';
import { planAllowedSuites } from '../plan/all-suites.ts';

/** Nothing, if the command may run. */
export async function whyNotToCommit(context: Context): Promise<string | undefined> {
  const { session } = context;
  const [{ hold }, steps] = [session.read(), findWork(context)];
  // Whoever has asked for a hold knows that the tree is red.
  if (steps.length === 0 || (hold && !hold.automatic)) return undefined;
  const workspaces = workspacesOfSteps(context, steps);
  const failures = await withLock(context, workspaces, async () => {
    const found: Failure[] = [];
    for (const workspace of workspaces) {
      let owed: Owed | undefined;
      do owed = await runOwedPortion(context, workspace, { earlier: owed, isAwaited: true });
      while (owed);
      found.push(...(await stillFailing(context, workspace, startOf(steps))));
    }
    return found;
  });
  const { introduced } = await settleChecks(context, steps);

  const subjects = [...failures.map(({ key }) => key), ...introduced.map(({ file, message }) => `${file} ${message}`)];
  const untold = subjects.filter((subject) => session.isFirstMention(digest(`commit ${startOf(steps)} ${subject}`)));
  if (untold.length === 0) return undefined;
  for (const { tested } of session.inbox.take('late-failure')) session.update((state) => afterOwedTests(state, tested));
  return describeRefusedCommit(failures, introduced, readerOf(context));
}

/** The failures that changes have caused since then. They run again, since the person may have mended them. */
async function stillFailing(context: Context, workspace: Workspace, since: number): Promise<Failure[]> {
  if (!knownFailures(workspace).some((failure) => isOfWork(failure, since))) return [];
  const failing: Failure[] = [];
  for (const planned of await planAllowedSuites(context, workspace, workspace.root)) {
    const known = readRedList(workspace, planned)?.failing.filter((failure) => isOfWork(failure, since)) ?? [];
    if (known.length === 0) continue;
    const scope = narrowTo(known, { kind: 'all' });
    const now = await aloneIfNeeded(context, planned, () => runPart(context, planned, scope, new RunLog('')));
    failing.push(...now.alreadyFailing.filter(({ key }) => known.some((failure) => failure.key === key)));
  }
  return failing;
}
