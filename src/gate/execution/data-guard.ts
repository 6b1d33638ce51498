// Keeps every run of a suite away from the person's data.

import { delimiter } from 'node:path';
import { onExit } from 'signal-exit';
import { runKey } from '../../data/changed-files.ts';
import { SqliteGuard } from '../../data/sqlite-guard.ts';
import { suiteKey } from '../../runners/detection.ts';
import type { Run } from '../../runners/runner.ts';
import { runAlone } from '../../scheduling/scheduler.ts';
import type { Context } from '../../sessions/context.ts';
import { digest } from '../../system/digest.ts';
import { messageOf } from '../../system/errors.ts';
import { probePath } from '../../system/installation.ts';
import type { Environment } from '../../system/process.ts';
import { hasWorktrees } from '../../workspace/git.ts';
import { dataOf, needsService, whyDataForbids } from '../plan/suite-data.ts';
import type { PlannedSuite } from '../plan/test-plan.ts';

/** Callers ask `whyDataForbids` for the reason, before the runs and after them. */
const FORBIDDEN: Run = { ended: 'unstarted', reason: "the tests may use the user's database" };

export async function sparingData({ home }: Context, planned: PlannedSuite, run: () => Promise<Run>): Promise<Run> {
  const { guarded, project } = dataOf(planned);
  const guard = new SqliteGuard(home, planned.workspace.store, suiteKey(planned));
  guard.recover();
  if (whyDataForbids(planned)) return FORBIDDEN;
  try {
    guard.keep(runKey(project), guarded);
  } catch (error) {
    return { ended: 'unstarted', reason: `no copy of the project's SQLite files can be kept: ${messageOf(error)}` };
  }
  const forget = onExit(() => guard.putBack(), { alwaysLast: true });
  try {
    return await run();
  } finally {
    forget();
    guard.putBack();
  }
}

/** `env`, with what gives Django's test databases names of our own, however its tests are started: see sitecustomize.py. */
export function withOwnDatabases(planned: PlannedSuite, env: Environment): Environment {
  if (dataOf(planned).framework !== 'django') return env;
  return {
    ...env,
    KEEPGREEN_DATABASE_SUFFIX: `keepgreen_${digest(planned.workspace.root).slice(0, 6)}`,
    PYTHONPATH: [probePath(''), env.PYTHONPATH].filter(Boolean).join(delimiter),
  };
}

/** A repository's worktrees share its database and its ports. Call it before any bytes are swapped, or any run is timed. */
export function aloneIfNeeded<T>(context: Context, planned: PlannedSuite, runs: () => Promise<T>): Promise<T> {
  const { workspace } = planned;
  return hasWorktrees(workspace.root) && needsService(planned) ? runAlone(context, workspace, runs) : runs();
}
