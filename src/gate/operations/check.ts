import { saveRecord } from '../../history/recording.ts';
import { RunLog } from '../../history/run-log.ts';
import { countRun, failuresOf } from '../../model/failures.ts';
import { type Findings, NO_FINDINGS, type Obstacle } from '../../model/findings.ts';
import type { Verdict } from '../../model/verdict.ts';
import { composeCheckOfSuites } from '../../report/verdict.ts';
import { noteRedListTold } from '../../results/red-lists.ts';
import type { Suite } from '../../runners/runner.ts';
import { type Context, readerOf } from '../../sessions/context.ts';
import { runChecks } from '../checks/running.ts';
import { combine, obstructed } from '../decision.ts';
import { aloneIfNeeded } from '../execution/data-guard.ts';
import { removeLeftovers } from '../execution/leftovers.ts';
import { withLock } from '../execution/lock.ts';
import { recallSuite } from '../execution/recalling.ts';
import { recordWhole } from '../execution/recording.ts';
import { rememberSuite } from '../execution/remembering.ts';
import { planAllSuites } from '../plan/all-suites.ts';
import { dataOf, whyDataForbids } from '../plan/suite-data.ts';
import type { PlannedSuite } from '../plan/test-plan.ts';
import { answer } from './answer.ts';

export { dataOf, planAllSuites, whyDataForbids };

/** Longer than an edit's budget, and shorter than other calls wait for the lock. */
const BUDGET_SECONDS = 240;

/** Runs every test of the project at `cwd`. The outcome is `kept` when it is green, and `flagged` when it is red. */
export function check(context: Context): Promise<Verdict> {
  return answer(context, async () => (await runEverySuite(context)).verdict);
}

/** Runs every test, and names every diagnostic that the agent has added. It is all that a caller with no stop gate has. */
export async function checkWithDiagnostics(context: Context): Promise<Verdict> {
  const { here, session } = context;
  await withLock(context, [here], () => {
    session.update(() => ({ toldDiagnostics: {} }));
    return runChecks(context, here, { confirm: true });
  }).catch(() => {
    // The tests meet the same fault, and report it.
  });
  return check(context);
}

export interface SuiteRun {
  suite: Suite;
  findings: Findings;
}

interface EverySuite {
  verdict: Verdict;
  /** Sums up those of the `suites`. */
  findings: Findings;
  suites: SuiteRun[];
  untried: Suite[];
}

/** Once `patienceMs` have passed and a test has run, it starts no further suite. */
export function runEverySuite(context: Context, patienceMs = Number.POSITIVE_INFINITY): Promise<EverySuite> {
  const { changeId, here } = context;
  return withLock(context, [here], async () => {
    const logs: RunLog[] = [];
    const suites: SuiteRun[] = [];
    const { suites: all, leftOut } = await planAllSuites(context);
    const patienceEnds = Date.now() + patienceMs;
    for (const planned of all) {
      if (Date.now() > patienceEnds && suites.some(({ findings }) => findings.ran > 0)) break;
      const log = new RunLog(`tests: ${planned.suite.command}`);
      logs.push(log);
      suites.push({
        suite: planned.suite,
        findings: await aloneIfNeeded(context, planned, () => runWhole(context, planned, log)),
      });
    }
    const none: Obstacle = leftOut.length > 0 ? { kind: 'left-out', suites: leftOut } : { kind: 'no-runner' };
    const findings = suites.length > 0 ? combine(suites.map(({ findings }) => findings)) : obstructed(none);
    const verdict = composeCheckOfSuites(changeId, findings, suites, readerOf(context));
    saveRecord(context, { verdict, files: [], source: 'check', place: 'disk' }, { findings, logs });
    return { verdict, findings, suites, untried: all.slice(suites.length).map(({ suite }) => suite) };
  });
}

async function runWhole(context: Context, planned: PlannedSuite, log: RunLog): Promise<Findings> {
  const { suite } = planned;
  const open = recallSuite(context, planned);
  const started = Date.now();
  const run = await recordWhole(context, open, { limitMs: BUDGET_SECONDS * 1000, log });
  const ms = Date.now() - started;
  const whole = { scope: { kind: 'all' }, limitMs: BUDGET_SECONDS * 1000, log: new RunLog('') } as const;
  await removeLeftovers(context, planned, run.ended === 'finished' ? whole : undefined);
  const forbidding = whyDataForbids(planned);
  if (forbidding) return obstructed(forbidding);
  if (run.ended === 'unstarted') return obstructed({ kind: 'unstarted', reason: run.reason });

  const failing = failuresOf(run);
  const counts = countRun(run, suite.command);
  const isPartial = run.ended === 'timeout';
  const noTestRan: Obstacle = failing[0]
    ? { kind: 'unbuilt', failure: failing[0] }
    : { kind: 'no-tests', command: suite.command };
  const obstacle: Obstacle | undefined = isPartial
    ? { kind: 'timeout', seconds: BUDGET_SECONDS }
    : counts.ran === 0
      ? noTestRan
      : undefined;
  const findings: Findings = {
    ...NO_FINDINGS,
    ...counts,
    scope: 'all',
    alreadyFailing: failing,
    probeFailure: run.probeFailure,
    isPartial,
    obstacle,
  };
  await rememberSuite(context, { ...open, findings, results: { ...run, ms } }, { stays: true, endsWork: true });
  if (!isPartial) noteRedListTold(planned.workspace, planned);
  return findings;
}
