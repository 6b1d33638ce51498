import { type Job, type ProjectView, type Results, type Run, type Scope, type TestId, WHOLE_SUITE } from '../runner.ts';
import { sparedBy } from '../shared/scope.ts';
import { dropMirroredBytecode, dropUserBytecode } from './bytecode.ts';
import { type Event, hasEvent } from './events.ts';
import { type Breakdown, settleBreakdown } from './fallback.ts';
import { findInterpreter } from './interpreter.ts';
import { type Attempt, bytecodeCache, createProbe, type Probe, startProbe } from './probe.ts';
import type { Project } from './project.ts';
import { watchImports } from './reach.ts';
import { markedBytecode, withTraces } from './recording.ts';
import { requestFor } from './request.ts';
import { combine, failUnfinished, resultsOf } from './results.ts';
import { dropDatabaseWithSecret, libraryList, migratedDatabase, type RunWith, runSoonest } from './shortcuts.ts';

const PASSED = 0;
const FAILED = 1;
const INTERRUPTED = 2;
const NO_TESTS = 5;
const UNREADABLE = 'its report cannot be read';
const NOTHING: Results = { tests: [], faults: [] };

export async function runTests(
  scope: Scope,
  project: Project,
  view: ProjectView,
  job: Job,
  loadsNone = false,
): Promise<Run> {
  const interpreter = await findInterpreter(project, view, job);
  if (job.signal.aborted) return { ended: 'timeout', building: true, tests: [], faults: [] };
  if ('advice' in interpreter) return { ended: 'unstarted', reason: interpreter.advice };
  const files = view.files(project.workspace.root).map(({ path }) => path);
  dropUserBytecode(files, job.env);
  dropMirroredBytecode(bytecodeCache(job));
  const runWith: RunWith = async (shortcuts) => {
    const request = {
      ...requestFor(scope, project, files, view),
      stopsEarly: !!job.stopsEarly,
      loadsNone,
      traces: !!job.traced,
      markedBytecode: job.mayRecordCoverage ? markedBytecode(job) : undefined,
      libraries: libraryList(job),
      database: migratedDatabase(job),
      ...shortcuts,
    };
    const probe = createProbe(request, project, interpreter, job);
    const events: Event[] = [];
    const start: Start = async (done) => {
      const attempt = await startProbe(probe, [...sparedBy(scope), ...done], job);
      for (const event of attempt.events) events.push(event);
      return attempt;
    };
    const findUnreached = watchImports(project, view, job);
    const probed = await runRest(probe, start, NOTHING);
    const run = 'run' in probed ? await settleBreakdown(probed, { project, view, interpreter }, job) : probed;
    if (run.ended === 'unstarted' || run.probeFailure) return { run, events };
    return { run: withTraces(job.traced ? { ...run, unreached: findUnreached(events) } : run, events), events };
  };
  const began = Date.now();
  return runSoonest(scope, job, runWith).finally(() => dropDatabaseWithSecret(job, began));
}

export async function warmUp(project: Project, view: ProjectView, job: Job): Promise<void> {
  await runTests({ kind: 'units', units: [] }, project, view, job, true);
}

type Start = (done: readonly TestId[]) => Promise<Attempt>;

/** Runs the tests that have no result yet. One that takes the interpreter down has failed, and the rest go on. */
async function runRest(probe: Probe, start: Start, earlier: Results): Promise<Run | Breakdown> {
  const { exit, events, complaint } = await start(earlier.tests);
  if (exit.ended === 'unstarted') return exit;
  if (hasEvent(events, 'missing')) {
    return {
      ended: 'unstarted',
      reason: `${probe.program.file} has no pytest: install the project's test dependencies`,
    };
  }
  const latest = resultsOf(events, probe.request.root);
  if (exit.ended === 'aborted') return { ended: 'timeout', building: false, ...combine(earlier, latest) };
  if (hasEvent(events, 'unreadable')) return { run: withFault(earlier, UNREADABLE), cause: UNREADABLE };
  const cause = complaint?.startsWith('Fatal') ? complaint : 'Python exited in the middle of this test';
  const results = combine(earlier, failUnfinished(latest, cause));
  const ended = hasEvent(events, 'end');
  if (!ended && latest.tests.some(({ status }) => status === 'running')) return runRest(probe, start, results);
  // xdist calls a run interrupted that one of its workers ended at a failure.
  const code = exit.code === INTERRUPTED && probe.request.stopsEarly ? FAILED : exit.code;
  if (ended && explains(results, code)) return { ended: 'finished', ...results };
  const message = complaint ?? `Python exited with code ${exit.code}${ended ? '' : ' before the tests ended'}`;
  const run = withFault(results, message);
  const fault = results.faults.find(({ unit }) => unit === WHOLE_SUITE);
  // The probe itself never ends a run with 0, which the plain command would turn into a pass.
  return exit.code === PASSED || fault?.places.length ? run : { run, cause: fault?.message ?? complaint };
}

function withFault(results: Results, message: string): Run {
  return {
    ended: 'finished',
    ...combine(results, { tests: [], faults: [{ unit: WHOLE_SUITE, message, places: [] }] }),
  };
}

function explains({ tests, faults }: Results, code: number): boolean {
  if (code === FAILED) return faults.length > 0 || tests.some(({ status }) => status === 'failed');
  return code === PASSED || code === NO_TESTS;
}
