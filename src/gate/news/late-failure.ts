// Whether a late failure is still true when the agent's next answer goes out.

import { noteLateOutcome } from '../../history/records.ts';
import { BLANK_LEDGER, findTest, type Ledger } from '../../ledger/ledger.ts';
import type { Failure } from '../../model/findings.ts';
import { describeLateFailure } from '../../report/late.ts';
import { readLedger } from '../../results/ledgers.ts';
import { hasWorkers } from '../../scheduling/workers.ts';
import { type Context, readerOf } from '../../sessions/context.ts';
import type { NewsOf } from '../../sessions/inbox.ts';
import { afterOwedTests } from '../../sessions/progress.ts';
import { openWorkspace } from '../../workspace/workspace.ts';
import { startBackgroundWork } from '../background/starting.ts';
import { matchingDisk } from './matching-disk.ts';

/** What the agent is to read, if the tests are known to fail on the bytes that are on disk now. */
export async function tellLateFailure(context: Context, news: NewsOf<'late-failure'>): Promise<string | undefined> {
  const workspace = openWorkspace(context.home, news.root);
  const isCurrent = await matchingDisk(context, workspace);
  const stored = readLedger(context.home, workspace, news.suite);
  const ledger = stored && isCurrent(stored.snapshot) ? stored.ledger : BLANK_LEDGER;
  const failures = isCurrent(news.snapshot) ? news.failures : news.failures.filter((one) => stillFails(ledger, one));
  if (failures.length === 0) {
    if (!hasWorkers(workspace)) startBackgroundWork(context, [workspace]);
    return undefined;
  }
  context.session.update((state) => afterOwedTests(state, news.tested));
  if (news.isProven && news.causes.length === 1) noteLateOutcome(context.home, news.causes, 'flagged');
  return describeLateFailure({ ...news, failures }, readerOf(context));
}

function stillFails(ledger: Ledger, failure: Failure): boolean {
  const unit = ledger.units.find((one) => one.unit === failure.unit);
  if (failure.kind === 'build') return !!unit?.hasFault && unit.standing === 'current';
  const test = findTest(ledger, failure);
  return test?.status === 'failed' && test.standing === 'current';
}
