import { saveRecord } from '../../history/recording.ts';
import { RunLog } from '../../history/run-log.ts';
import type { CheckRequest } from '../../model/check-request.ts';
import type { Findings, Obstacle } from '../../model/findings.ts';
import type { Verdict } from '../../model/verdict.ts';
import { composeCheckOfSuites } from '../../report/test-run.ts';
import type { Suite } from '../../runners/runner.ts';
import { type Context, readerOf } from '../../sessions/context.ts';
import { runChecks } from '../checks/running.ts';
import { combine, obstructed } from '../decision.ts';
import { aloneIfNeeded } from '../execution/data-guard.ts';
import { withLock } from '../execution/lock.ts';
import { reuseWhole, runPart, runWhole } from '../execution/on-request.ts';
import { findWanted } from '../execution/wanted.ts';
import { planAllSuites } from '../plan/all-suites.ts';
import { dataOf, whyDataForbids } from '../plan/suite-data.ts';
import { answer } from './answer.ts';

export { dataOf, planAllSuites, whyDataForbids };

/**
 * Runs the tests of the project at `cwd`, and names every diagnostic that the agent has added. It is all that a caller with no
 * stop gate has. The outcome is `kept` when the tests are green, and `flagged` when they are red.
 */
export async function check(context: Context, { wanted = [], fresh }: CheckRequest = {}): Promise<Verdict> {
  const { here, session } = context;
  await withLock(context, [here], () => {
    session.update(() => ({ toldDiagnostics: {} }));
    return runChecks(context, here, { confirm: true });
  }).catch(() => {
    // The tests meet the same fault, and report it.
  });
  const reuses = !fresh && !session.isAnonymous;
  return answer(context, async () => (await runEverySuite(context, { wanted, reuses })).verdict);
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

interface Extent extends Pick<CheckRequest, 'wanted'> {
  reuses?: boolean;
  /** Once this has passed and a test has run, no further suite is started. */
  patienceMs?: number;
}

export function runEverySuite(
  context: Context,
  { wanted = [], reuses, patienceMs = Number.POSITIVE_INFINITY }: Extent,
): Promise<EverySuite> {
  const { changeId, here } = context;
  return withLock(context, [here], async () => {
    const logs: RunLog[] = [];
    const suites: SuiteRun[] = [];
    const { suites: all, leftOut } = await planAllSuites(context);
    const parts = await findWanted(context, all, wanted);
    const patienceEnds = Date.now() + patienceMs;
    for (const { planned, scope } of parts) {
      if (Date.now() > patienceEnds && suites.some(({ findings }) => findings.ran > 0)) break;
      const log = new RunLog(`tests: ${planned.suite.command}`);
      logs.push(log);
      const run = async (): Promise<Findings> => {
        if (scope.kind !== 'all') return runPart(context, planned, scope, log);
        return (reuses && (await reuseWhole(context, planned, log))) || runWhole(context, planned, log);
      };
      suites.push({ suite: planned.suite, findings: await aloneIfNeeded(context, planned, run) });
    }
    const none: Obstacle = leftOut.length > 0 ? { kind: 'left-out', suites: leftOut } : { kind: 'no-runner' };
    const findings = suites.length > 0 ? combine(suites.map(({ findings }) => findings)) : obstructed(none);
    const verdict = composeCheckOfSuites(changeId, findings, suites, readerOf(context));
    saveRecord(context, { verdict, files: [], source: 'check', place: 'disk' }, { findings, logs });
    return { verdict, findings, suites, untried: parts.slice(suites.length).map(({ planned }) => planned.suite) };
  });
}
