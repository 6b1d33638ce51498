import { saveRecord } from '../../history/recording.ts';
import { SuiteMemory } from '../../history/suite-memory.ts';
import { countRun, failuresOf } from '../../model/failures.ts';
import { type Findings, NO_FINDINGS } from '../../model/findings.ts';
import type { Verdict } from '../../model/verdict.ts';
import { composeCheck } from '../../report/verdict.ts';
import { audienceOf, type Context } from '../../sessions/context.ts';
import { trySnapshot } from '../../sessions/snapshots.ts';
import { combine, obstructed } from '../decision.ts';
import { withLock } from '../execution/lock.ts';
import { Lab } from '../execution/runs.ts';
import type { Case, Docket } from '../plan/test-plan.ts';
import { wholeDocket } from '../plan/whole-plan.ts';
import { answer } from './answer.ts';
import { cancelBackgroundRuns } from './finish-run.ts';

/** Longer than an edit's budget, and shorter than other calls wait for the lock. */
const CHECK_BUDGET_MS = 240_000;

/** Runs every test of the project at `cwd`. The outcome is `kept` when it is green, and `flagged` when it is red. */
export function check(context: Context): Promise<Verdict> {
  return answer(context, async () => (await runEverySuite(context)).verdict);
}

export function runEverySuite(context: Context): Promise<{ verdict: Verdict; suites: Findings[] }> {
  const { changeId, here } = context;
  return withLock(context, [here], async ({ mark }) => {
    cancelBackgroundRuns([here]);
    const docket = await wholeDocket(context);
    const lab = new Lab(context, { files: [], mark });
    const parts: Findings[] = [];
    for (const one of docket.cases) parts.push(await runWhole(context, lab, docket, one));
    const findings = parts.length > 0 ? combine(parts) : obstructed({ kind: 'no-runner' });
    const verdict = composeCheck(changeId, findings, audienceOf(context));
    saveRecord(context, [here], { verdict, files: [], source: 'check', place: 'disk' }, { findings, lab });
    return { verdict, suites: parts };
  });
}

async function runWhole(context: Context, lab: Lab, docket: Docket, one: Case): Promise<Findings> {
  const { blobs, env, here } = context;
  const known = new SuiteMemory(one.suite, { workspace: here, blobs, env, snapshot: docket.snapshot, step: [] });
  const started = Date.now();
  const run = await lab.run({ docket, case: one }, { kind: 'all' }, CHECK_BUDGET_MS);
  if (run.ended === 'unstarted') return obstructed({ kind: 'unstarted', reason: run.reason });

  const failing = failuresOf(run);
  const counts = countRun(run, one.suite.command);
  const allGreen = run.ended === 'finished' && failing.length === 0 && counts.ran > 0;
  await known.learn(
    {
      results: run,
      failing: failing.map((failure) => ({ ...failure, oldAt: started })),
      flaky: [],
      allGreen,
      ms: Date.now() - started,
    },
    () => trySnapshot(context, here),
  );
  const findings: Findings = {
    ...NO_FINDINGS,
    ...counts,
    scope: 'all',
    alreadyFailing: failing,
    probeFailure: run.probeFailure,
  };
  if (run.ended === 'timeout')
    return { ...findings, isPartial: true, obstacle: { kind: 'timeout', seconds: CHECK_BUDGET_MS / 1000 } };
  if (counts.ran > 0) return findings;
  const [failure] = failing;
  return {
    ...findings,
    obstacle: failure ? { kind: 'unbuilt', failure } : { kind: 'no-tests', command: one.suite.command },
  };
}
