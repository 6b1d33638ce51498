// Repeats a command's calls without the command, where that gives the same results.

import { existsSync } from 'node:fs';
import { isWithin } from '../../system/paths.ts';
import type { Job, ProjectView, Run, Scope } from '../runner.ts';
import { unitsOf } from '../shared/scope.ts';
import { CallRuns, type KnownCall } from './calls.ts';
import { stateOf } from './outputs.ts';

/** Undefined if the command has to run. What the runs show is entered in `calls` all the same. */
export async function repeatCalls(
  calls: KnownCall[],
  view: ProjectView,
  scope: Scope,
  job: Job,
): Promise<Run | undefined> {
  const runs = new CallRuns(calls, scope, job);
  const due = calls.flatMap((call, index) => {
    const own = runs.scopeOf(index);
    if (!own) return [];
    // Only a build that runs now shows which of the changed files go into it.
    const isBuilt = call.outputs.length === 0 || (!job.traced && call.builtAt === stateOf(view, call.outputs));
    const mayRead = unitsOf(own)?.some((unit) => call.readers.includes(call.prefix + unit));
    return { call, index, isBuilt, mayRead };
  });
  if (due.some(({ call, isBuilt, mayRead }) => call.needsCommand || hasLeftovers(call) || (mayRead && !isBuilt)))
    return undefined;

  for (const { index, isBuilt } of due) if ((await runs.run(index, job)) && !isBuilt) return undefined;
  const { result } = runs;
  // A unit that does not load may have looked for an output that is not there yet.
  const mayLackOutput = result.ended === 'finished' && result.faults.length > 0 && due.some(({ isBuilt }) => !isBuilt);
  return mayLackOutput ? undefined : result;
}

/** Whether something is back that the command clears away for its tests. */
function hasLeftovers({ removed, outputs }: KnownCall): boolean {
  return removed.some((path) => existsSync(path) && !outputs.some((output) => isWithin(path, output)));
}
