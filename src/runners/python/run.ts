import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { probePath } from '../../system/installation.ts';
import { type Exit, type Program, runProgram } from '../../system/process.ts';
import { type Job, type Results, type Run, type Scope, type Site, type TestResult, WHOLE_SUITE } from '../runner.ts';
import { dropMirroredBytecode, dropUserBytecode } from './bytecode.ts';
import { type Event, hasEvent, readEvents } from './events.ts';
import { findInterpreter, type Interpreter } from './interpreter.ts';
import type { Project } from './project.ts';
import { pairOf, type Request, requestFor } from './request.ts';
import { resultsOf } from './results.ts';

/** One start of the probe. */
interface Attempt {
  exit: Exit;
  events: Event[];
  /** The line of its output that best explains a failure outside any test. */
  complaint?: string;
}

/** Success, and "no tests were collected". */
const GOOD_CODES = [0, 5];
const COMPLAINT = /^(Fatal Python error|ERROR|Exit|\S*(Error|Exception|: error))\b/;
const MAX_COMPLAINT_LENGTH = 240;

export async function runTests(scope: Scope, project: Project, site: Site, job: Job): Promise<Run> {
  const interpreter = await findInterpreter(project, site, job);
  if (job.signal.aborted) return { ended: 'timeout', building: true, tests: [], faults: [] };
  if ('advice' in interpreter) return { ended: 'unstarted', reason: interpreter.advice };
  const files = site.files(project.workspace.root).map(({ path }) => path);
  dropUserBytecode(files, job.env);
  dropMirroredBytecode(bytecodeCache(job));
  return runToEnd(probeFor(project, interpreter, job), requestFor(scope, project, files, site), job);
}

/** A test that takes the interpreter down has failed, and the tests after it run in a new one. */
async function runToEnd(probe: Program, request: Request, job: Job): Promise<Run> {
  const results: Results = { tests: [], faults: [] };
  for (;;) {
    const attempt = await startProbe(probe, request, results.tests, job);
    const { exit, events } = attempt;
    if (exit.ended === 'unstarted') return exit;
    if (hasEvent(events, 'missing')) {
      return {
        ended: 'unstarted',
        reason: `pytest is not installed for ${probe.file}: install the project's test dependencies`,
      };
    }
    const { tests, faults } = resultsOf(events, request.root);
    results.faults.push(...faults.filter(({ unit }) => !results.faults.some((known) => known.unit === unit)));
    if (exit.ended === 'aborted') {
      results.tests = results.tests.concat(tests);
      return { ended: 'timeout', building: results.tests.length === 0, ...results };
    }
    const message = attempt.complaint ?? `Python exited with code ${exit.code}`;
    const crashed = tests.some(({ status }) => status === 'unfinished');
    results.tests = results.tests.concat(
      tests.map((test) => (test.status === 'unfinished' ? { ...test, status: 'failed', message } : test)),
    );
    if (crashed && !hasEvent(events, 'end')) continue;
    const explained = faults.length > 0 || crashed || tests.some(({ status }) => status === 'failed');
    const clean = hasEvent(events, 'end') && GOOD_CODES.includes(exit.code);
    if (!clean && !(explained && hasEvent(events, 'end')) && !results.faults.some(({ unit }) => unit === WHOLE_SUITE)) {
      results.faults.push({ unit: WHOLE_SUITE, message, places: [] });
    }
    return { ended: 'finished', ...results };
  }
}

async function startProbe(probe: Program, request: Request, done: readonly TestResult[], job: Job): Promise<Attempt> {
  const scratch = mkdtempSync(join(job.scratch, 'python-'));
  const events = join(scratch, 'events.jsonl');
  const path = join(scratch, 'request.json');
  writeFileSync(path, JSON.stringify({ ...request, done: done.map(pairOf), scratch, events }));
  let complaint: string | undefined;
  const onLine = (line: string): void => {
    job.log(line);
    if (COMPLAINT.test(line)) complaint = line.slice(0, MAX_COMPLAINT_LENGTH);
  };
  const exit = await runProgram(
    { ...probe, env: { ...probe.env, KEEPGREEN_REQUEST: path } },
    { signal: job.signal, onLine },
  );
  return { exit, events: readEvents(events), complaint };
}

function probeFor(project: Project, interpreter: Interpreter, job: Job): Program {
  const env = {
    HYPOTHESIS_STORAGE_DIRECTORY: join(job.cache, 'hypothesis'),
    ...job.env,
    ...interpreter.env,
    ...project.recipe?.env,
    PYTHONPYCACHEPREFIX: bytecodeCache(job),
    PYTHONDONTWRITEBYTECODE: undefined,
    PYTHONSAFEPATH: undefined,
    PYTHONUNBUFFERED: '1',
  };
  return { file: interpreter.file, args: [probePath('keepgreen_main.py')], cwd: project.root, env };
}

function bytecodeCache(job: Job): string {
  return join(job.cache, 'bytecode');
}
