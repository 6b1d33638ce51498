// What holds for every run of tests: it may be refused, it spares the person's data, it is listed while it lasts, and
// it tells no secret.

import type { RunLog } from '../../history/run-log.ts';
import type { Job, Run } from '../../runners/runner.ts';
import type { Context } from '../../sessions/context.ts';
import { maskFor } from '../../sessions/masks.ts';
import type { Mask } from '../../system/masking.ts';
import type { PlannedSuite } from '../plan/test-plan.ts';
import { sparingData, withOwnDatabases } from './data-guard.ts';
import { refusalOf } from './refusal.ts';
import { whileRunning } from './running.ts';
import { withJob, workplaceOf } from './with-job.ts';

export async function withRun(
  context: Context,
  planned: PlannedSuite,
  { limitMs, log, copy }: { limitMs: number; log: RunLog; copy?: string },
  run: (job: Job) => Promise<Run>,
): Promise<Run> {
  const { workspace, suite } = planned;
  const reason = await refusalOf(context, workspace);
  if (reason) return { ended: 'unstarted', reason };
  const start = async (job: Job): Promise<Run> => {
    const env = withOwnDatabases(planned, job.env);
    const mask = maskFor({ top: workspace.root, dir: suite.root }, context.env, job.env);
    const running = { kind: 'tests', command: mask(suite.command) } as const;
    return masked(
      await whileRunning(workspace, running, () => run({ ...job, env, log: (line) => log.add(mask(line)) })),
      mask,
    );
  };
  return sparingData(context, planned, () => withJob(context, { ...workplaceOf(planned), copy }, limitMs, start));
}

function masked(run: Run, mask: Mask): Run {
  if (run.ended === 'unstarted') return { ...run, reason: mask(run.reason) };
  return {
    ...run,
    tests: run.tests.map((test) => (test.message ? { ...test, message: mask(test.message) } : test)),
    faults: run.faults.map((fault) => ({ ...fault, message: mask(fault.message) })),
    probeFailure: run.probeFailure && mask(run.probeFailure),
  };
}
