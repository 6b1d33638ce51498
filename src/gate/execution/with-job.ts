// Gives a runner all that it needs from the gate.

import { namesOf } from '../../runners/list.ts';
import type { Job } from '../../runners/runner.ts';
import type { Context } from '../../sessions/context.ts';
import { digest } from '../../system/digest.ts';
import { ANCESTORS_VARIABLE } from '../../system/process-tree.ts';
import { LOCK_MARK } from '../../workspace/state/file-lock.ts';
import { withScratch } from '../../workspace/state/scratch.ts';
import { givenVariables } from '../../workspace/variables.ts';
import type { PlannedSuite } from '../plan/test-plan.ts';
import { noteLeftover } from './leftovers.ts';

export function withJob<T>(
  context: Context,
  { workspace, suite, view }: PlannedSuite,
  limitMs: number,
  use: (job: Job) => Promise<T>,
): Promise<T> {
  const cache = workspace.store.within('cache', digest(`${suite.runner} ${suite.root}`));
  const unset = namesOf('unsetVariables');
  const env = Object.fromEntries(Object.entries(context.env).filter(([name]) => !unset.has(name)));
  return withScratch(context.home, (scratch) =>
    use({
      env: {
        ...env,
        ...givenVariables(view, suite.root),
        [ANCESTORS_VARIABLE]: `${env[ANCESTORS_VARIABLE] ?? ''} ${LOCK_MARK}`.trim(),
      },
      signal: AbortSignal.timeout(Math.max(0, Math.ceil(limitMs))),
      log: () => {},
      scratch: () => scratch.make(),
      cache: cache.make(),
      noteLeftover: (path) => noteLeftover(workspace, path),
      warmProcesses: context.warmProcesses,
    }),
  );
}
