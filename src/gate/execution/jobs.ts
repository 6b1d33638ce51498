// Starts one suite's runner.

import type { RunLog } from '../../history/run-log.ts';
import { RUNNERS } from '../../runners/list.ts';
import type { FirstRunOptions, Run, Scope, Selection, Suite } from '../../runners/runner.ts';
import { watchReads } from '../../runners/shared/access-times.ts';
import type { Context } from '../../sessions/context.ts';
import { isCode } from '../plan/relevance.ts';
import { mustRunInForeground } from '../plan/suite-data.ts';
import { type PlannedSuite, timeoutMsOf } from '../plan/test-plan.ts';
import { withOwnDatabases } from './data-guard.ts';
import { refusalOf } from './refusal.ts';
import { withJob, workplaceOf } from './with-job.ts';
import { withRun } from './with-run.ts';

export interface RunRequest extends Pick<FirstRunOptions, 'stopsEarly' | 'traced'> {
  scope: Scope;
  limitMs: number;
  log: RunLog;
}

export async function selectTests(
  context: Context,
  planned: PlannedSuite,
  limitMs: number = timeoutMsOf(planned),
): Promise<Selection> {
  const { suite, files, snapshot, view } = planned;
  // Selection follows the names that code uses, and a link gives a file a name that the change does not show.
  const isTraceable = snapshot && files.every(({ path }) => view.aliasesOf(path).length === 0);
  if (!isTraceable || (await refusalOf(context, planned.workspace))) return { kind: 'all', likely: [] };
  return withJob(context, workplaceOf(planned), limitMs, (job) => suite.select(files, job));
}

export function runSuite(
  context: Context,
  planned: PlannedSuite,
  suite: Suite,
  request: RunRequest,
  options: FirstRunOptions = {},
): Promise<Run> {
  return withRun(context, planned, request, (scope, job) => suite.run(scope, { ...job, ...options }));
}

/** It runs no test, but it does load the tool's settings, which are code. */
export async function warmUp(context: Context, planned: PlannedSuite): Promise<void> {
  if (mustRunInForeground(planned) || (await refusalOf(context, planned.workspace))) return;
  await withJob(
    context,
    workplaceOf(planned),
    timeoutMsOf(planned),
    async (job) => job.warmProcesses && planned.suite.warmUp?.({ ...job, env: withOwnDatabases(planned, job.env) }),
  );
}

/** The run that looks for failures. It also shows which of the changed files the tests reach. */
export function runFirst(
  context: Context,
  planned: PlannedSuite,
  first: FirstRunOptions,
  request: RunRequest,
): Promise<Run> {
  const { suite, runner, files } = planned;
  const traced = files.filter(({ after }) => after !== undefined).map(({ path }) => path);
  // The runner sees what its tool loads. Files of other languages can only be read.
  const foreign = suite.outline ? files.filter(({ path }) => !runner.sources.test(path)) : [];
  return withRun(context, planned, request, async (scope, job) => {
    const readSince = watchReads(foreign.map(({ path }) => path));
    const run = await suite.run(scope, { ...job, ...first, traced });
    if (run.ended === 'unstarted' || !run.unreached) return run;
    const read = new Set(readSince());
    const unread = run.unreached.filter(({ path, oldBuild, isCertain }) => oldBuild || isCertain || !read.has(path));
    const deleted = foreign.filter(({ path, after }) => after === undefined && isCode(path));
    return { ...run, unreached: [...unread, ...deleted.map(({ path }) => ({ path }))] };
  });
}

/** Runs `suite`, which lies in a copy of the project, and shares no warm process or build with the original. */
export function runSuiteOfCopy(
  context: Context,
  planned: PlannedSuite,
  suite: Suite,
  request: RunRequest,
  pathOf: (path: string) => string,
): Promise<Run> {
  return withRun(context, planned, { ...request, copy: pathOf(planned.workspace.root) }, (scope, { cache, ...job }) => {
    const copy = { top: planned.workspace.root, root: planned.suite.root, env: job.env, cache, pathOf };
    const env = Object.assign({}, job.env, ...RUNNERS.map((runner) => runner.envInCopy?.(copy)));
    return suite.run(scope, {
      ...job,
      stopsEarly: request.stopsEarly,
      traced: request.traced?.map(pathOf),
      env,
      cache: job.scratch(),
      warmProcesses: undefined,
    });
  });
}
