import { resolve } from 'node:path';
import { type Exit, runProgram } from '../../system/process.ts';
import { isCutShort } from '../early-end.ts';
import { type Job, type Run, type Scope, type TestResult, WHOLE_SUITE } from '../runner.ts';
import { unitsOf } from '../scope.ts';
import { testProgram, writePlan } from './launch.ts';
import type { Project } from './project.ts';
import { type Event, readEvents } from './results/events.ts';
import { collectResults } from './results/results.ts';
import { locateSyntaxErrors } from './results/syntax-errors.ts';
import { openTranscript, type Transcript } from './results/transcript.ts';
import { scanFile } from './selection/scan.ts';
import { runWarm } from './warm/resident.ts';

interface Attempt {
  exit: Exit;
  events: Event[];
  transcript: Transcript;
}

const COMMAND_NOT_FOUND = 127;

export async function runSuite(project: Project, scope: Scope, job: Job): Promise<Run> {
  if (project.script.tools.length === 0) {
    const transcript = openTranscript(project.root, job);
    const exit = await runProgram(testProgram(project, job), { signal: job.signal, onLine: transcript.read });
    return conclude(project, { exit, events: [], transcript }, job);
  }
  const skip = filesToSkip(project, scope);
  const run = conclude(project, (await tryWarm(project, skip, job)) ?? (await runCold(project, skip, job)), job);
  return run.ended === 'finished' ? { ...run, faults: await locateSyntaxErrors(run.faults, project, job) } : run;
}

/** A file that is not known to hold tests is left to the tool: it may be a test all the same, or set others up. */
function filesToSkip({ root, script, site, workspace }: Project, scope: Scope): string[] {
  const units = unitsOf(scope);
  const wanted = units && new Set(units.map((unit) => resolve(root, unit)));
  return site
    .files(workspace.root.dir)
    .filter((file) => {
      if (site.excludes(file.path)) return true;
      if (!wanted || wanted.has(file.path)) return false;
      const { holdsTests, sharesState } = scanFile(file);
      return holdsTests && !(sharesState && script.tools.includes('mocha'));
    })
    .map(({ path }) => path);
}

async function tryWarm(project: Project, skip: string[], job: Job): Promise<Attempt | undefined> {
  if (!job.residents) return undefined;
  const plan = writePlan(job, { skip, stay: true });
  const transcript = openTranscript(project.root, job);
  const exit = await runWarm(project, plan, job, transcript.read);
  return exit && { exit, events: readEvents(plan.events), transcript };
}

async function runCold(project: Project, skip: string[], job: Job): Promise<Attempt> {
  const plan = writePlan(job, { skip, stay: false });
  const transcript = openTranscript(project.root, job);
  const exit = await runProgram(testProgram(project, job, plan), { signal: job.signal, onLine: transcript.read });
  return { exit, events: readEvents(plan.events), transcript };
}

function conclude({ root, script, workspace }: Project, { exit, events, transcript }: Attempt, job: Job): Run {
  const { manager } = workspace;
  if (exit.ended === 'unstarted') return { ended: 'unstarted', reason: `${exit.reason}; install ${manager}` };
  const whole = (status: TestResult['status']): TestResult => ({ unit: WHOLE_SUITE, name: `${manager} test`, status });
  const isJudgedWhole = script.tools.length === 0;
  const folders = { root, top: workspace.root.dir };

  if (exit.ended === 'aborted') {
    if (isJudgedWhole) return { ended: 'timeout', building: false, tests: [whole('unfinished')], faults: [] };
    const building = events.every(({ type }) => type === 'tool');
    return { ended: 'timeout', building, ...collectResults(events, folders, 'timeout') };
  }

  // A test that was running when the tool stopped early did not take its process down.
  const soFar = job.stopsEarly && collectResults(events, folders, 'timeout');
  if (soFar && isCutShort(soFar, job)) return { ended: 'finished', ...soFar };

  const { tests, faults } = collectResults(events, folders, 'finished');
  if (exit.code === 0) return { ended: 'finished', tests: events.length > 0 ? tests : [whole('passed')], faults };

  const missing = transcript.missingProgram();
  if (events.length === 0 && (exit.code === COMMAND_NOT_FOUND || missing)) {
    return { ended: 'unstarted', reason: `${missing ?? 'the test tool'} is not installed; run ${manager} install` };
  }
  if (transcript.foundNoTests() && !isJudgedWhole && tests.length === 0) return { ended: 'finished', tests, faults };
  const { message, places } = transcript.explain();
  return isJudgedWhole
    ? { ended: 'finished', tests: [{ ...whole('failed'), message, origin: places[0] }], faults }
    : { ended: 'finished', tests, faults: [...faults, { unit: WHOLE_SUITE, message, places }] };
}
