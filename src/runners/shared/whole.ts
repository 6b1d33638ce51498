// Runs a command of which we know only the exit code and the text that it prints.

import { type Program, shellScript } from '../../system/process.ts';
import { type Job, type ProjectView, type Run, type Selection, type TestResult, WHOLE_SUITE } from '../runner.ts';
import { explainOutput, withoutColour } from './output.ts';
import { outlastTimestamps } from './timestamps.ts';

export interface WholeCommand extends Omit<Program, 'env'> {
  /** As a person would type it. */
  name: string;
}

/** The exit code of a shell that did not find a program. */
export const COMMAND_NOT_FOUND = 127;
/** Said by the top shell or by make. From inside a project's script, the same words may well be a broken edit. */
const NOT_FOUND =
  /^(?:\S*\/)?(?:(?:ba|da|z)?sh|g?make(?:\[\d+\])?): (?:(?:line )?\d+: )?(\S+): (?:(?:[Cc]ommand )?not found|No such file)/;
/** What make, Nx, Turborepo, pnpm, jest and vitest say when they succeed with nothing to run. */
const NOTHING_RAN =
  /^g?make: (Nothing to be done for .test.|.test. is up to date)|\bfor 0 projects\b|No tasks were (run|executed)|^No projects matched|^No test(s| files) found/;
/** A tool may sum up after it has said so. */
const LAST_LINES = 6;
const COMPILING = /^\s*(?:\S*(?:cc|\+\+|clang|javac|rustc) |(?:\[[^\]]*\] )?(?:CC|CXX|LD|Compiling|Building|Linking) )/;

export async function selectAll(): Promise<Selection> {
  return { kind: 'all', likely: [] };
}

export async function runWhole(command: WholeCommand, job: Job, listen?: (line: string) => void): Promise<Run> {
  const output = explainOutput(command.cwd);
  // Python takes bytecode for fresh when its source has the same size and was written in the same second.
  const env = { ...job.env, PYTHONDONTWRITEBYTECODE: '1' };
  let missing: string | undefined;
  let lastLine = '';
  const end = new OutputEnd();
  let lastError = '';
  const exit = await job.launcher.run(
    { ...command, env },
    {
      signal: job.signal,
      hasTestInHand: () => !COMPILING.test(lastLine),
      onLine(line, stream) {
        job.log(line);
        output.read(line);
        if (stream === 'stdout') listen?.(line);
        else {
          missing ??= NOT_FOUND.exec(line)?.[1];
          lastError = line;
        }
        lastLine = line;
        end.read(line);
      },
    },
  );
  await outlastTimestamps(command.cwd);

  const only = (result: Omit<TestResult, 'unit' | 'name'>): TestResult[] => [
    { unit: WHOLE_SUITE, name: command.name, ...result },
  ];
  if (exit.ended === 'unstarted') return cannotStart(command, exit.reason);
  if (exit.ended === 'aborted') {
    const building = COMPILING.test(lastLine);
    return { ended: 'timeout', building, tests: building ? [] : only({ status: 'running' }), faults: [] };
  }
  if (exit.code === 0) {
    return { ended: 'finished', tests: end.saysNothingRan() ? [] : only({ status: 'passed' }), faults: [] };
  }
  if (missing && (exit.code === COMMAND_NOT_FOUND || lastError.endsWith(`Error ${COMMAND_NOT_FOUND}`))) {
    return cannotStart(command, `${missing} not found`);
  }
  const { message, places } = output.explain();
  return { ended: 'finished', tests: only({ status: 'failed', message, ...places[0] }), faults: [] };
}

/** The last lines of an output, which may have many millions. */
export class OutputEnd {
  private readonly lines: string[] = [];
  private count = 0;

  read(line: string): void {
    if (line) this.lines[this.count++ % LAST_LINES] = line;
  }

  saysNothingRan(): boolean {
    return this.lines.some((line) => NOTHING_RAN.test(withoutColour(line)));
  }
}

function cannotStart({ name }: WholeCommand, why: string): Run {
  return { ended: 'unstarted', reason: `${why}; install it so that \`${name}\` can run` };
}

export interface PlainCommand {
  root: string;
  view: ProjectView;
  /** As a person would type it. */
  command: string;
}

export const LEFT_OUT = 'browser tests, or what excludeTests leaves out';

/** Judges a project's own command as a whole, when we could not look into its tool. */
export async function runPlain({ root, view, command }: PlainCommand, probeFailure: string, job: Job): Promise<Run> {
  if (view.files(root).some(({ path }) => view.excludes(path))) {
    const reason = `${probeFailure}, and \`${command}\` would start ${LEFT_OUT}; set a testCommand`;
    return { ended: 'unstarted', reason };
  }
  const run = await runWhole({ name: command, cwd: root, ...shellScript(command) }, job);
  return run.ended === 'unstarted' ? run : { ...run, probeFailure };
}
