// The project's own call of Bazel, taken apart so that it can be given other targets.

import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SimpleCommand } from '../../commands/syntax.ts';
import { launch, type Output } from '../reporting/run.ts';
import type { Job, ProjectView } from '../runner.ts';

export interface Project {
  root: string;
  view: ProjectView;
  /** The program, and the options before `test`. */
  start: SimpleCommand;
  options: string[];
  /** One that begins with `-` takes targets away. */
  patterns: string[];
}

export const OUTPUT_BASE_OF_COPY = 'KEEPGREEN_BAZEL_OUTPUT_BASE';

const PATTERN = /^(?!-)[^=]*(:|\/\/|\.\.\.)[^=]*$/;
/** The options whose value is a label, and may stand as a word of its own. */
const TAKES_LABEL = /^--(\w*platforms?|extra_\w+|run_under|\w+_top|remote_\w*(cache|executor)|[@/].*)$/;
/** Bazel shares it with the person's own builds. One that we have started ends after ten idle minutes. */
const SERVER = /^bazel\(/;
const IDLE_LIMIT = '--max_idle_secs=600';

export function projectOf(root: string, view: ProjectView, { env, argv }: SimpleCommand): Project {
  const at = argv.indexOf('test');
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const words = argv.slice(at + 1, end);
  const isPattern = (word: string, index: number): boolean =>
    PATTERN.test(word) && !TAKES_LABEL.test(words[index - 1] ?? '');
  return {
    root,
    view,
    start: { env, argv: argv.slice(0, at) },
    options: words.filter((word, index) => !isPattern(word, index)),
    patterns: [...words.filter(isPattern), ...argv.slice(end + 1)],
  };
}

export function callBazel({ root, start }: Project, args: readonly string[], job: Job): Promise<Output> {
  // Each new copy would leave a server, and a folder of outputs that nobody removes.
  const base = job.env[OUTPUT_BASE_OF_COPY];
  const startup = base ? ['--max_idle_secs=3', `--output_base=${base}`] : [IDLE_LIMIT];
  const argv = [...start.argv, ...startup, ...args, '--keep_going', '--color=no', '--curses=no'];
  return launch(root, { ...start, argv }, job, { spares: SERVER });
}

/** A list of targets can be too long for a command line. */
export function inFile(text: string, job: Job): string {
  const path = join(job.scratch(), randomUUID());
  writeFileSync(path, text);
  return path;
}
