// What the runners of all reporting tools do alike: select, go on past a file that does not load, and show reach.

import { join } from 'node:path';
import {
  type ChangedFile,
  type Fault,
  type Job,
  type Outliner,
  type Run,
  type Scope,
  type Selection,
  type Suite,
  WHOLE_SUITE,
} from '../runner.ts';
import { likeliest } from '../shared/import-graph.ts';
import { unitsOf } from '../shared/scope.ts';
import { watchReach } from './reach.ts';
import type { Choice, ReportingTool } from './tool.ts';

/** Each test file that keeps the others from running costs a new start. */
const MAX_RESTARTS = 3;

export function reportingSuite(runner: string, tool: ReportingTool, outline: Outliner): Suite {
  const { root, command } = tool;
  return {
    runner,
    root,
    command,
    definition: command,
    outline,
    select: async (changed) => selectByName(tool, changed),
    run: (scope, job) => runTool(tool, scope, job),
  };
}

/** Without a graph of imports, any test may be affected, and names tell which are near. */
function selectByName({ root, view, unitOf }: ReportingTool, changed: readonly ChangedFile[]): Selection {
  const unitsIn = (files: readonly { path: string }[]): string[] =>
    files.flatMap(({ path }) => (view.excludes(path) ? [] : (unitOf(path) ?? [])));
  const edited = unitsIn(changed.filter(({ after }) => after !== undefined));
  const likely =
    edited.length > 0 ? edited : likeliest(unitsIn(view.files(root)), changed, (unit) => view.read(join(root, unit)));
  return { kind: 'all', likely, importers: edited };
}

export async function runTool(tool: ReportingTool, scope: Scope, job: Job): Promise<Run> {
  const { root, view, unitOf } = tool;
  const without = view.files(root).flatMap(({ path }) => (view.excludes(path) && unitOf(path)) || []);
  const findUnreached = watchReach(tool, job);
  const run = await runPast(tool, { only: unitsOf(scope), without }, [], job);
  return run.ended === 'unstarted' || run.probeFailure || !job.traced
    ? run
    : { ...run, unreached: [...(run.unreached ?? []), ...findUnreached()] };
}

/** `earlier` are the faults of the units that `choice` leaves out by now. */
async function runPast(tool: ReportingTool, choice: Choice, earlier: Fault[], job: Job): Promise<Run> {
  const only = choice.only?.filter((unit) => !choice.without.includes(unit));
  if (only?.length === 0) return { ended: 'finished', tests: [], faults: earlier };
  const run = await tool.start({ ...choice, only }, job);
  if (run.ended === 'unstarted') return run;
  const fresh = run.faults.filter(({ unit }) => !earlier.some((known) => known.unit === unit));
  const faults = [...earlier, ...fresh];
  const mayHideOthers =
    run.ended === 'finished' &&
    run.tests.length === 0 &&
    fresh.length > 0 &&
    fresh.every((fault) => fault.unit !== WHOLE_SUITE && !job.endsAt?.(fault));
  if (!mayHideOthers || earlier.length >= MAX_RESTARTS) return { ...run, faults };
  return runPast(tool, { only, without: [...choice.without, ...fresh.map(({ unit }) => unit)] }, faults, job);
}
