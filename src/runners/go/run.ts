import { resolve } from 'node:path';
import {
  type Fault,
  type Job,
  type Results,
  type Run,
  type Scope,
  type TestResult,
  type Unit,
  type UnitResult,
  WHOLE_SUITE,
} from '../runner.ts';
import { explainLines } from '../shared/output.ts';
import { isCutShort, unitsOf } from '../shared/scope.ts';
import { runPlain } from '../shared/whole.ts';
import { type Attempt, runAttempt } from './attempt.ts';
import { readBuildFailure } from './build-errors.ts';
import type { PackageLog, Transcript } from './events.ts';
import { isTestFile } from './outline.ts';
import { hasPlainPatterns, type Project, testsPackage, unitOfPackage } from './project.ts';
import { watchBuild } from './reach.ts';
import { markedBuildFor, mayBlameMarks, withTraces } from './recording/recording.ts';
import { readPackage } from './results.ts';
import { topOf } from './source-text.ts';
import { testsToRun } from './sparing.ts';
import { goFilesIn, hiddenWith } from './test-files.ts';
import { unitTimes } from './times.ts';

/** What one attempt found in one package, and the attempt that reaches the tests that it could not. */
interface Progress extends Results {
  next?: Attempt;
}

/** Each crash costs a new start of the package. Past this many, its remaining tests go without a result. */
const MAX_RESTARTS = 12;
const OFFLINE = /dial tcp|module lookup disabled/;
const TOO_OLD = /toolchain not available|requires go >= /;

export async function runPackages(project: Project, scope: Scope, job: Job): Promise<Run> {
  const findUnreached = watchBuild(project, job);
  const first = firstAttempt(project, scope);
  const marked = markedBuildFor(project, scope, first.patterns, job);
  const run = await runAttempts(project, { ...first, marked }, job);
  if (!job.traced || run.ended === 'unstarted' || run.probeFailure) return run;
  return { ...run, unreached: await findUnreached(run) };
}

async function runAttempts(project: Project, first: Attempt, job: Job): Promise<Run> {
  const queue = first.patterns.length > 0 ? [{ attempt: first, restarts: 0 }] : [];
  const tests = new Map<string, TestResult>();
  const faults: Results['faults'] = [];
  const units: UnitResult[] = [];
  const results = (): Results => {
    const found = { tests: [...tests.values()], faults, units };
    return first.marked && job.mayRecordCoverage ? withTraces(found, first.marked, job) : found;
  };
  for (const { attempt, restarts } of queue) {
    const started = Date.now();
    const { exit, transcript } = await runAttempt(
      project,
      attempt,
      job,
      (soFar) => finalFaults(project, attempt, soFar, job).length > 0,
    );
    if (exit.ended === 'unstarted')
      return { ended: 'unstarted', reason: `${exit.reason}; install Go, or put it on PATH` };
    if (attempt.marked && !job.signal.aborted && mayBlameMarks(transcript))
      return runAttempts(project, { ...first, marked: undefined }, job);
    const reason = whyUnstarted(transcript);
    if (reason) return { ended: 'unstarted', reason };
    if (exit.ended === 'exited' && transcript.isUnreadable) {
      return runPlain(project, 'the output of `go test -json` cannot be read', job);
    }

    const final = finalFaults(project, attempt, transcript, job);
    if (final.length > 0) return { ended: 'finished', tests: [], faults: final };

    const logs = [...transcript.packages.values()];
    if (attempt === first) units.push(...unitTimes(project, transcript, Date.now() - started));
    for (const log of logs) {
      const progress = readProgress(project, attempt, transcript, log);
      for (const test of progress.tests) tests.set(`${test.unit} ${test.name}`, test);
      faults.push(...progress.faults);
      if (progress.next && restarts < MAX_RESTARTS) queue.push({ attempt: progress.next, restarts: restarts + 1 });
    }
    if (exit.ended === 'aborted') {
      const building = !logs.some(({ state }) => state === 'running');
      return { ended: 'timeout', building, ...results() };
    }
    if (isCutShort({ tests: tests.values() }, job)) break;
    const noPackages = transcript.remarks.includes('no packages to test');
    if (exit.code !== 0 && !noPackages && logs.every(({ state }) => state === 'passed' || state === 'testless')) {
      faults.push(...readBuildFailure(project, WHOLE_SUITE, transcript.remarks, []).faults);
    }
  }
  return { ended: 'finished', ...results() };
}

function firstAttempt(project: Project, scope: Scope): Attempt {
  const { root, view } = project;
  const hiddenAmong = (files: readonly string[]): string[] =>
    files.filter((file) => isTestFile(file) && view.excludes(file)).flatMap((file) => hiddenWith(file, view));
  const named = unitsOf(scope);
  if (!named || !hasPlainPatterns(project)) {
    return { patterns: project.patterns, done: [], hidden: hiddenAmong(view.files(root).map(({ path }) => path)) };
  }
  const filesOf = (unit: Unit): string[] => goFilesIn(resolve(root, unit));
  const patterns = named.filter((unit) => filesOf(unit).length > 0 && testsPackage(project, resolve(root, unit)));
  const only = testsToRun(project, scope, patterns);
  return {
    patterns,
    only,
    withoutVet: scope.kind === 'tests',
    done: [],
    hidden: hiddenAmong(patterns.flatMap(filesOf)),
  };
}

/** The faults so far, if the job needs no test after one of them. */
function finalFaults(project: Project, attempt: Attempt, transcript: Transcript, { endsAt }: Job): Fault[] {
  const unbuilt = [...transcript.packages.values()].filter(({ state }) => state === 'unbuilt');
  const faults = endsAt ? unbuilt.flatMap((log) => readProgress(project, attempt, transcript, log).faults) : [];
  return faults.filter((fault) => endsAt?.(fault));
}

function readProgress(project: Project, attempt: Attempt, transcript: Transcript, log: PackageLog): Progress {
  const unit = unitOfPackage(project, log.name);
  const again = { ...attempt, patterns: [unit] };
  if (log.state === 'unbuilt') {
    const { faults, hide, vet } = readBuildFailure(project, unit, transcript.buildOutput(log), attempt.hidden);
    const next = { ...again, hidden: [...attempt.hidden, ...hide], withoutVet: attempt.withoutVet || vet };
    return { tests: [], faults, next: hide.length > 0 || (vet && !attempt.withoutVet) ? next : undefined };
  }
  const { tests, faults, crashed } = readPackage(project, unit, log, attempt.serial);
  if (!crashed) return { tests, faults };
  const settled = tests.filter(({ name, status }) => status === 'failed' || name === topOf(name));
  const done = [...new Set([...attempt.done, ...settled.map(({ name }) => topOf(name))])];
  if (attempt.serial && done.length === attempt.done.length) {
    return { tests, faults: [{ unit, ...explainLines(project.root, log.panic?.lines ?? log.output) }] };
  }
  const finished = attempt.only?.every((name) => done.includes(name));
  return { tests, faults, next: finished ? undefined : { ...again, done, serial: true } };
}

/** What the machine lacks, if that and not the code kept the tests from starting. */
function whyUnstarted({ toolOutput }: Transcript): string | undefined {
  if (toolOutput.some((line) => TOO_OLD.test(line))) return 'the project needs a newer Go; install it';
  return toolOutput.some((line) => OFFLINE.test(line))
    ? 'go cannot fetch the dependencies; run `go mod download`'
    : undefined;
}
