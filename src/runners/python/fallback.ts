import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { quoteWord } from '../../commands/syntax.ts';
import type { Job, ProjectView, Run } from '../runner.ts';
import { runPlain } from '../shared/whole.ts';
import { type Interpreter, seemsToHavePytest } from './interpreter.ts';
import type { Project } from './project.ts';

/** A run that broke down at no place in the project, which may be our probe's doing. */
export interface Breakdown {
  run: Run;
  /** The error, if Python named one. */
  cause?: string;
}

/** An error's text may hold the program's name, a path or an address that differs, so either of its ends will do. */
const COMPARED_LENGTH = 30;

/** Runs the tests without the probe. If they break down in the same way, the fault is the project's after all. */
export async function settleBreakdown(
  { run, cause }: Breakdown,
  { project, view, interpreter }: { project: Project; view: ProjectView; interpreter: Interpreter },
  job: Job,
): Promise<Run> {
  const ends = cause === undefined ? [] : [cause.slice(0, COMPARED_LENGTH), cause.slice(-COMPARED_LENGTH)];
  let recurs = cause === undefined;
  const log = (line: string): void => {
    job.log(line);
    recurs ||= ends.some((end) => line.includes(end));
  };
  const plain = await runPlain(
    { root: project.root, view, command: plainCommand(project, view, interpreter) },
    `the Python probe failed${cause ? `: ${cause}` : ''}`,
    { ...job, log, env: { ...job.env, ...interpreter.env, ...project.recipe?.env } },
  );
  if (plain.ended === 'unstarted') return run;
  return recurs && plain.tests.some(({ status }) => status === 'failed') ? run : plain;
}

/** Activating an environment puts its `python` first on the PATH. */
function plainCommand({ root, tool, recipe }: Project, view: ProjectView, { file, env }: Interpreter): string {
  const module = tool ?? (seemsToHavePytest(root, view) ? 'pytest' : 'unittest');
  const args = recipe?.args ?? (module === 'unittest' ? discoveryArguments(root, view) : []);
  return [env.VIRTUAL_ENV ? 'python' : file, ...(module === 'django' ? [] : ['-m', module]), ...args]
    .map(quoteWord)
    .join(' ');
}

/** Discovery enters packages only, so a plain folder of tests has to be named. */
function discoveryArguments(root: string, view: ProjectView): string[] {
  const isPlain = (name: string): boolean =>
    existsSync(join(root, name)) && view.read(join(root, name, '__init__.py')) === undefined;
  const folder = ['tests', 'test'].find(isPlain);
  return folder ? ['discover', '-s', folder] : ['discover'];
}
