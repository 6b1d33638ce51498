// What holds for every run of tests: it may be refused, it spares the person's data, it is listed while it lasts, and
// it tells no secret.

import type { RunLog } from '../../history/run-log.ts';
import type { Job, Run, Scope } from '../../runners/runner.ts';
import { whileRunning } from '../../scheduling/running.ts';
import type { Context } from '../../sessions/context.ts';
import { maskOf } from '../../sessions/masks.ts';
import { dataOf } from '../plan/suite-data.ts';
import type { PlannedSuite } from '../plan/test-plan.ts';
import { sparingData, withOwnDatabases } from './data-guard.ts';
import { masked, withRealNames } from './masked-runs.ts';
import { refusalOf } from './refusal.ts';
import { withJob, workplaceOf } from './with-job.ts';

export async function withRun(
  context: Context,
  planned: PlannedSuite,
  { scope, limitMs, log, copy }: { scope: Scope; limitMs: number; log: RunLog; copy?: string },
  run: (scope: Scope, job: Job) => Promise<Run>,
): Promise<Run> {
  const { workspace, suite } = planned;
  const reason = await refusalOf(context, workspace);
  if (reason) return { ended: 'unstarted', reason };
  const start = async (job: Job): Promise<Run> => {
    const env = withOwnDatabases(planned, job.env);
    const mask = maskOf(dataOf(planned).project.dotenvs, [context.env, job.env]);
    const running = { kind: 'tests', command: mask(suite.command) } as const;
    return masked(
      await whileRunning(workspace, running, () =>
        run(withRealNames(scope), { ...job, env, log: (line) => log.add(mask(line)) }),
      ),
      mask,
    );
  };
  return sparingData(context, planned, () => withJob(context, { ...workplaceOf(planned), copy }, limitMs, start));
}
