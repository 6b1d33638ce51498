import { resolve } from 'node:path';
import { keyOf } from '../../model/failures.ts';
import { isWithin } from '../../system/paths.ts';
import type { Program } from '../../system/process.ts';
import type { Job, Run, Scope, TestId } from '../runner.ts';
import { withEventsInTime } from '../shared/events-in-time.ts';
import { sparedBy, unitsOf } from '../shared/scope.ts';
import { LEFT_OUT } from '../shared/whole.ts';
import { plainProgram, scriptProgram, testProgram, writePlan } from './launch.ts';
import { type Project, type Site, sharesProcess } from './project.ts';
import type { Plan, PlannedTest } from './protocol.ts';
import { findUnreached, planTrace } from './reach.ts';
import { withCalls } from './results/calls.ts';
import { type Attempt, conclude, isOfTestCode, judgeWhole, type Output } from './results/conclusion.ts';
import { type Event, readEvents, whyBlind } from './results/events.ts';
import { locateSyntaxErrors } from './results/syntax-errors.ts';
import { withTraces } from './results/traces.ts';
import { openTranscript, type Transcript } from './results/transcript.ts';
import { scanFile } from './selection/scan.ts';
import type { TestScript } from './test-script.ts';
import { runWarmTool } from './warm.ts';

type Choices = Pick<Plan, 'skip' | 'spared' | 'only' | 'observed' | 'trace' | 'loadsNone'>;

export async function runSuite(project: Project, scope: Scope, job: Job): Promise<Run> {
  const spared = canSpareTests(project) ? sparedBy(scope) : [];
  const planned = ({ unit, name }: TestId): PlannedTest => ({ file: resolve(project.root, unit), name });
  const choices = {
    skip: filesToSkip(project, scope),
    spared: spared.map(planned),
    only: scope.kind === 'tests' && !sharesProcess(project) ? scope.tests.map(planned) : undefined,
    observed: scope.kind === 'tests' ? scope.observed : undefined,
    trace: job.traced && planTrace(project, job.traced),
  };
  const attempt = (await tryWarm(project, choices, job)) ?? (await runCold(project, choices, job));
  const run = withTraces(conclude(project, attempt, job), attempt.events, project.root);
  if (run.ended !== 'finished') return run;

  const plain = await tryPlain(project, attempt, run.faults.length > 0, job);
  if (plain) return plain;
  const faults = await locateSyntaxErrors(run.faults, project, job);
  const unreached = choices.trace && findUnreached(project, choices.trace, attempt.events, run);
  // The tools call a test skipped that the pattern leaves out.
  const isAsked = ({ unit, name }: TestId): boolean =>
    scope.kind !== 'tests' || scope.tests.some((test) => test.unit === unit && test.name === name);
  const sparedKeys = new Set(spared.map(keyOf));
  const tests = run.tests.filter(
    (test) => test.status !== 'skipped' || (isAsked(test) && !sparedKeys.has(keyOf(test))),
  );
  return { ...run, tests: withCalls(tests, attempt.events), faults, ...(unreached && { unreached }) };
}

/** The script as a whole, with no probe in it. */
export async function runScript(script: TestScript, site: Site, job: Job): Promise<Run> {
  return judgeWhole(site, await launch(scriptProgram(script, site, job.env), job));
}

export async function warmUp(project: Project, job: Job): Promise<void> {
  await tryWarm(project, { skip: [], loadsNone: true }, job);
}

function canSpareTests(project: Project): boolean {
  return project.tool === 'mocha' || (project.tool === 'node --test' && !sharesProcess(project));
}

/** A file that is not known to hold tests is left to the tool: it may be a test all the same, or set others up. */
function filesToSkip(project: Project, scope: Scope): string[] {
  const { root, tool, view, workspace } = project;
  const units = unitsOf(scope);
  const narrows = units && !sharesProcess(project);
  const wanted = narrows && new Set(units.map((unit) => resolve(root, unit)));
  return view
    .files(workspace.root.dir)
    .filter((file) => {
      if (view.excludes(file.path)) return true;
      if (!wanted || wanted.has(file.path)) return false;
      const { holdsTests, sharesState } = scanFile(file);
      return holdsTests && !(sharesState && tool === 'mocha');
    })
    .map(({ path }) => path);
}

async function tryWarm(project: Project, choices: Choices, job: Job): Promise<Attempt | undefined> {
  if (!job.warmProcesses) return undefined;
  const plan = writePlan(project, job, { ...choices, stay: true });
  const transcript = openTranscript(project.root, job);
  const { result: exit, events } = await withEvents(plan, job, (hasTestInHand) =>
    runWarmTool(project, plan, job, { signal: job.signal, onLine: transcript.read, hasTestInHand }),
  );
  return exit && { exit, transcript, plan, events };
}

async function runCold(project: Project, choices: Choices, job: Job): Promise<Attempt> {
  const plan = writePlan(project, job, { ...choices, stay: false });
  const { result, events } = await withEvents(plan, job, (hasTestInHand) =>
    launch(testProgram(project, job, plan), job, hasTestInHand),
  );
  return { ...result, plan, events };
}

function withEvents<Result>(
  plan: Plan,
  { signal }: Job,
  run: (hasTestInHand: () => boolean) => Promise<Result>,
): Promise<{ result: Result; events: Event[] }> {
  return withEventsInTime(
    signal,
    () => readEvents(plan.events),
    (soFar) => run(() => soFar().some(isOfTestCode)),
  );
}

async function launch(program: Program, job: Job, hasTestInHand = (): boolean => true): Promise<Output> {
  const transcript = openTranscript(program.cwd, job);
  const exit = await job.launcher.run(program, { signal: job.signal, onLine: transcript.read, hasTestInHand });
  return { exit, transcript };
}

/** The run without probes, if they are the reason that `attempt` showed no test. Undefined if its results stand. */
async function tryPlain(project: Project, attempt: Attempt, hasFailed: boolean, job: Job): Promise<Run | undefined> {
  const { events, plan, transcript } = attempt;
  const probeFailure = whyBlind(events, plan.probes);
  if (!probeFailure || transcript.foundNoTests()) return undefined;
  const blamesProbe =
    events.some(({ type }) => type === 'probe-failure' || type === 'fault') || transcript.blamesProbe();
  // No probe touched a tool, so this was the plain run.
  if (events.length === 0 && !blamesProbe) return withFailure(judgeWhole(project, attempt), probeFailure);
  // The tool may also have ended on the project's own configuration or setup.
  const mayBeProject = hasFailed && !blamesProbe;
  if (plan.skip.some((path) => isWithin(project.root, path) && project.view.excludes(path))) {
    const reason = `${probeFailure}, and the plain command would start ${LEFT_OUT}; set testCommand`;
    return mayBeProject ? undefined : { ended: 'unstarted', reason };
  }
  const output = await launch(plainProgram(project, job), job);
  const failsToo = output.exit.ended === 'exited' && output.exit.code !== 0;
  const isSameFailure = failsToo && gistOf(output.transcript) === gistOf(transcript);
  return mayBeProject && isSameFailure ? undefined : withFailure(judgeWhole(project, output), probeFailure);
}

/** Temporary names and durations differ between any two runs. */
function gistOf(transcript: Transcript): string {
  return transcript.explain().message.replace(/\S*\d\S*/g, '');
}

function withFailure(run: Run, probeFailure: string): Run {
  return run.ended === 'unstarted' ? run : { ...run, probeFailure };
}
