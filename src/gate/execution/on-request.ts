// The runs of `check` and `init`, which judge no change.

import { RunLog } from '../../history/run-log.ts';
import { countRun, failuresOf, narrowTo } from '../../model/failures.ts';
import { type Findings, NO_FINDINGS, type Obstacle } from '../../model/findings.ts';
import { noteRedListTold } from '../../results/red-lists.ts';
import type { Run, Scope } from '../../runners/runner.ts';
import type { Context } from '../../sessions/context.ts';
import { obstructed } from '../decision.ts';
import { whyDataForbids } from '../plan/suite-data.ts';
import type { PlannedSuite } from '../plan/test-plan.ts';
import { runSuite } from './jobs.ts';
import { removeLeftovers } from './leftovers.ts';
import { recallSuite, recallWhole } from './recalling.ts';
import { recordWhole } from './recording.ts';
import { rememberSuite } from './remembering.ts';

/** Longer than an edit's budget, and shorter than other calls wait for the lock. */
const LIMIT_MS = 240_000;
const ALL: Scope = { kind: 'all' };

export async function runWhole(context: Context, planned: PlannedSuite, log: RunLog): Promise<Findings> {
  const open = recallSuite(context, planned);
  const started = Date.now();
  const run = await recordWhole(context, open, { limitMs: LIMIT_MS, log });
  const ms = Date.now() - started;
  const findings = await conclude(context, planned, ALL, run);
  if (run.ended === 'unstarted' || findings.scope === 'none') return findings;
  await rememberSuite(context, { ...open, findings, results: { ...run, ms } }, { stays: true, endsWork: true });
  if (!findings.isPartial) noteRedListTold(planned.workspace, planned);
  return findings;
}

export async function runPart(context: Context, planned: PlannedSuite, scope: Scope, log: RunLog): Promise<Findings> {
  const run = await runSuite(context, planned, planned.suite, { scope, limitMs: LIMIT_MS, log });
  return conclude(context, planned, scope, run);
}

/** The stored result of these bytes. Its failures are run again, since their cause may lie outside the files. */
export async function reuseWhole(context: Context, planned: PlannedSuite, log: RunLog): Promise<Findings | undefined> {
  const known = recallWhole(recallSuite(context, planned));
  if (!known?.alreadyFailing.length) return known;
  const { alreadyFailing } = await runPart(context, planned, narrowTo(known.alreadyFailing, ALL), log);
  const keysOf = (failures: Findings['alreadyFailing']): string =>
    failures
      .map(({ key }) => key)
      .sort()
      .join();
  return keysOf(alreadyFailing) === keysOf(known.alreadyFailing) ? { ...known, alreadyFailing } : undefined;
}

async function conclude(context: Context, planned: PlannedSuite, scope: Scope, run: Run): Promise<Findings> {
  const { command } = planned.suite;
  const again = run.ended === 'finished' ? { scope, limitMs: LIMIT_MS, log: new RunLog('') } : undefined;
  await removeLeftovers(context, planned, again);
  const forbidding = whyDataForbids(planned);
  if (forbidding) return obstructed(forbidding);
  if (run.ended === 'unstarted') return obstructed({ kind: 'unstarted', reason: run.reason });

  const failing = failuresOf(run);
  const counts = countRun(run, command);
  const isPartial = run.ended === 'timeout';
  const noTestRan: Obstacle = failing[0] ? { kind: 'unbuilt', failure: failing[0] } : { kind: 'no-tests', command };
  const otherwise = counts.ran === 0 ? noTestRan : undefined;
  return {
    ...NO_FINDINGS,
    ...counts,
    scope: scope.kind === 'all' ? 'all' : 'related',
    alreadyFailing: failing,
    probeFailure: run.probeFailure,
    isPartial,
    obstacle: isPartial ? { kind: 'timeout', seconds: LIMIT_MS / 1000 } : otherwise,
  };
}
