// Runs that judge no change, and make the record.

import { afterRun } from '../../ledger/entering.ts';
import { BLANK_LEDGER } from '../../ledger/ledger.ts';
import { failuresOf, narrowTo } from '../../model/failures.ts';
import type { Run, Scope } from '../../runners/runner.ts';
import type { Context } from '../../sessions/context.ts';
import { mayRecord, storeLedger } from './bookkeeping.ts';
import { type RunRequest, runSuite } from './jobs.ts';
import type { OpenSuite } from './recalling.ts';

const ALL: Scope = { kind: 'all' };

/** Runs every test of a suite, and starts its ledger afresh. */
export async function recordWhole(context: Context, open: OpenSuite, request: Omit<RunRequest, 'scope'>): Promise<Run> {
  const { planned } = open;
  const { suite } = planned;
  const records = mayRecord(context, open);
  const plain = (scope: Scope): Promise<Run> => runSuite(context, planned, suite, { ...request, scope });
  const run = await runSuite(context, planned, suite, { ...request, scope: ALL }, { mayRecordCoverage: records });
  if (run.ended === 'unstarted') return run;
  storeLedger(context, open, afterRun(BLANK_LEDGER, { scope: ALL, results: run, isWhole: run.ended === 'finished' }));

  // A test can fail just because it is recorded.
  const failures = failuresOf(run);
  if (!records || failures.length === 0 || run.ended === 'timeout') return run;
  const again = await plain(narrowTo(failures, ALL));
  const failsAgain = new Set(again.ended === 'unstarted' ? [] : failuresOf(again).map(({ key }) => key));
  return failures.every(({ key }) => failsAgain.has(key)) ? run : plain(ALL);
}
