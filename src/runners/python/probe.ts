import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { probePath } from '../../system/installation.ts';
import type { Exit, Program } from '../../system/process.ts';
import { ANCESTORS_VARIABLE } from '../../system/process-tree.ts';
import type { Job, TestId } from '../runner.ts';
import { environmentDigest, VOLATILE } from '../shared/environment-digest.ts';
import { withEventsInTime } from '../shared/events-in-time.ts';
import { type RunWatch, runWarm, type WarmRequest } from '../shared/warm-process.ts';
import { type Event, hasEvent, readEvents } from './events.ts';
import type { Interpreter } from './interpreter.ts';
import type { Project } from './project.ts';
import { pairOf, type Request, type RunOptions } from './request.ts';

/** Our Python program, ready to run a request. */
export interface Probe {
  program: Program;
  request: Request & RunOptions;
  /** All that a warm server has read, its environment aside. */
  setup: string;
}

/** One start of the probe. */
export interface Attempt {
  exit: Exit;
  events: Event[];
  /** The line of its output that best explains a failure outside any test. */
  complaint?: string;
}

type Launch = (program: Program, watch: RunWatch) => Promise<Exit>;

/** See keepgreen_server.py. */
const EXIT_MARK = '\0keepgreen-exit ';
const COMPLAINT =
  /^(Fatal Python error|ERROR:|(_pytest\.outcomes\.)?Exit:|!+ \S*(Exit|Interrupt)|[\w.]*(Error|Exception):)|: error: /;
const MAX_COMPLAINT_LENGTH = 240;

export function createProbe(
  request: Request & RunOptions,
  project: Project,
  interpreter: Interpreter,
  job: Job,
): Probe {
  const env = {
    HYPOTHESIS_STORAGE_DIRECTORY: join(job.cache, 'hypothesis'),
    ...job.env,
    ...interpreter.env,
    ...project.recipe?.env,
    PYTHONPYCACHEPREFIX: bytecodeCache(job),
    PYTHONDONTWRITEBYTECODE: undefined,
    // It would keep the probe's modules from finding each other.
    PYTHONSAFEPATH: undefined,
    PYTHONUNBUFFERED: '1',
  };
  return {
    program: { file: interpreter.file, args: [probePath('keepgreen_main.py')], cwd: project.root, env },
    request,
    setup: JSON.stringify([request.tool, request.importRoots, project.settings.words, interpreter.version]),
  };
}

export function bytecodeCache(job: Job): string {
  return join(job.cache, 'bytecode');
}

/** Runs the request, less the tests that are `done`: warm if it can, and cold after any crash there. */
export async function startProbe(probe: Probe, done: readonly TestId[], job: Job): Promise<Attempt> {
  const { warmProcesses } = job;
  if (warmProcesses && process.platform !== 'win32') {
    const warm = await attempt(probe, done, job, async (program, watch) => {
      const run = await runWarm(warmProcesses, serverRequest({ ...probe, program }, job), watch);
      return run?.exit ?? job.launcher.run(program, watch);
    });
    if ((warm.exit.ended === 'aborted' && job.signal.aborted) || hasEvent(warm.events, 'end')) return warm;
  }
  return attempt(probe, done, job, job.launcher.run);
}

/** The server forks for each run, with the variables that differ from call to call. */
function serverRequest({ program, request, setup }: Probe, { launcher }: Job): WarmRequest {
  const isSent = ([name]: [string, unknown]): boolean =>
    VOLATILE.test(name) && name !== ANCESTORS_VARIABLE && name !== 'PWD';
  return {
    key: `python ${program.cwd}${request.preloadsLibraries ? ', with libraries' : ''}`,
    identity: JSON.stringify([program.file, environmentDigest(program.env), setup]),
    program: { ...program, args: [...program.args, '--serve'] },
    launcher,
    order: JSON.stringify(Object.fromEntries(Object.entries(program.env).filter(isSent))),
    endMark: EXIT_MARK,
  };
}

async function attempt(
  { program, request }: Probe,
  done: readonly TestId[],
  job: Job,
  launch: Launch,
): Promise<Attempt> {
  const scratch = mkdtempSync(join(job.scratch(), 'python-'));
  const events = join(scratch, 'events.jsonl');
  const path = join(scratch, 'request.json');
  const environment = environmentDigest(program.env);
  writeFileSync(path, JSON.stringify({ ...request, done: done.map(pairOf), scratch, events, environment }));
  let complaint: string | undefined;
  const onLine = (line: string): void => {
    job.log(line);
    if (COMPLAINT.test(line)) complaint = line.slice(0, MAX_COMPLAINT_LENGTH).replace(/^!+ | !+$/g, '');
  };
  const { signal } = job;
  const run = await withEventsInTime(
    signal,
    () => readEvents(events),
    (soFar) =>
      launch(
        { ...program, env: { ...program.env, KEEPGREEN_REQUEST: path } },
        { signal, onLine, hasTestInHand: () => hasEvent(soFar(), 'start') },
      ),
  );
  return { exit: run.result, events: run.events, complaint };
}
