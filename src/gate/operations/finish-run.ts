// What idle time is used for.

import { setPriority } from 'node:os';
import { stopWarm, type WarmProcesses } from '../../runners/shared/warm-process.ts';
import type { Context } from '../../sessions/context.ts';
import { attempt } from '../../system/errors.ts';
import { workspacesOfChange } from '../../workspace/workspace.ts';
import { cancelBackgroundRuns, forgetBackgroundRuns } from '../execution/background.ts';
import { runOwedTests } from '../execution/owed-tests.ts';
import { recordSuites } from '../execution/recording.ts';

export { cancelBackgroundRuns };

const LIMIT_MS = 900_000;
const NICENESS = 5;

/** Runs the tests that the agent's steps owe or, if they owe none, those that the record lacks. */
export async function finishRun(caller: Context): Promise<void> {
  attempt(() => setPriority(NICENESS));
  const warmProcesses: WarmProcesses = new Map();
  const context = { ...caller, warmProcesses };
  const { steps } = context.session.read();
  const first = steps.findIndex(({ owesTests }) => owesTests);
  const deadline = context.began + LIMIT_MS;
  try {
    await (first < 0 ? recordSuites(context, deadline) : runOwedTests(context, steps.slice(first), deadline));
  } finally {
    await stopWarm(warmProcesses);
    forgetBackgroundRuns([
      context.here,
      ...workspacesOfChange(
        context.home,
        steps.flatMap(({ files }) => files),
      ),
    ]);
  }
}
