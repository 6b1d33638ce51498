// Runs that judge no change, and make the record.

import { RunLog } from '../../history/run-log.ts';
import { recallSuite } from '../../history/suite-memory.ts';
import { afterRun } from '../../ledger/entering.ts';
import { BLANK_LEDGER } from '../../ledger/ledger.ts';
import { scheduleOwed } from '../../ledger/schedule.ts';
import { failuresOf, narrowTo } from '../../model/failures.ts';
import type { Run, Scope } from '../../runners/runner.ts';
import type { Context } from '../../sessions/context.ts';
import { planAllowedSuites } from '../plan/all-suites.ts';
import type { PlannedSuite } from '../plan/test-plan.ts';
import { mayRecord, openLedger, storeLedger } from './bookkeeping.ts';
import { type RunRequest, runSuite } from './jobs.ts';

const ALL: Scope = { kind: 'all' };

/** Runs every test of a suite, and starts its ledger afresh. */
export async function recordWhole(
  context: Context,
  planned: PlannedSuite,
  request: Omit<RunRequest, 'scope'>,
): Promise<Run> {
  const { suite } = planned;
  const records = !!suite.recorder && mayRecord(context, recallSuite(context, { ...planned, stepFiles: [] }));
  const plain = (scope: Scope): Promise<Run> => runSuite(context, planned, suite, { ...request, scope });
  const run = await runSuite(context, planned, suite, { ...request, scope: ALL }, { mayRecordCoverage: records });
  if (run.ended === 'unstarted') return run;
  storeLedger(
    context,
    planned,
    afterRun(BLANK_LEDGER, { scope: ALL, results: run, isWhole: run.ended === 'finished' }),
  );

  // A test can fail just because it is recorded.
  const failures = failuresOf(run);
  if (!records || failures.length === 0 || run.ended === 'timeout') return run;
  const again = await plain(narrowTo(failures, ALL));
  const failsAgain = new Set(again.ended === 'unstarted' ? [] : failuresOf(again).map(({ key }) => key));
  return failures.every(({ key }) => failsAgain.has(key)) ? run : plain(ALL);
}

/** Runs what the ledgers of the project's suites lack. */
export async function recordSuites(context: Context, deadline: number): Promise<void> {
  for (const planned of await planAllowedSuites(context)) {
    const memory = recallSuite(context, { ...planned, stepFiles: [] });
    if (!planned.suite.recorder || !planned.snapshot || !mayRecord(context, memory)) continue;
    const limitMs = deadline - Date.now();
    let { ledger } = await openLedger(context, planned, { stepFiles: [], related: { kind: 'none' }, memory, limitMs });
    for (let left = Number.POSITIVE_INFINITY; left > 0; ) {
      const { selection, part, deferred = 0 } = scheduleOwed(ledger, { kind: 'all', likely: [] });
      if (selection.kind === 'none') break;
      const request = { scope: part ?? ALL, limitMs: deadline - Date.now(), log: new RunLog('') };
      const run = await runSuite(context, planned, planned.suite, request, { mayRecordCoverage: true });
      if (run.ended !== 'finished') break;
      ledger = afterRun(ledger, { scope: request.scope, results: run, isWhole: true });
      storeLedger(context, planned, ledger);
      left = deferred < left ? deferred : 0;
    }
  }
}
