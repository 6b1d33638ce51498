// What idle time is used for.

import { setPriority } from 'node:os';
import { stopWarm, type WarmProcesses } from '../../runners/shared/warm-process.ts';
import type { Context } from '../../sessions/context.ts';
import { attempt } from '../../system/errors.ts';
import { workspacesOfSteps } from '../checks/plan.ts';
import { FINISH_RUN } from '../execution/background.ts';
import { runOwedTests } from '../execution/owed-tests.ts';

const LIMIT_MS = 900_000;
const NICENESS = 5;

/** Runs the tests that the agent's steps owe. */
export function finishRun(caller: Context): Promise<void> {
  attempt(() => setPriority(NICENESS));
  const { steps } = caller.session.read();
  const first = steps.findIndex(({ owesTests }) => owesTests);
  return FINISH_RUN.serve(caller, [caller.here, ...workspacesOfSteps(caller, steps)], async (context) => {
    const warmProcesses: WarmProcesses = new Map();
    try {
      if (first >= 0) await runOwedTests({ ...context, warmProcesses }, steps.slice(first), context.began + LIMIT_MS);
    } finally {
      await stopWarm(warmProcesses);
    }
  });
}
