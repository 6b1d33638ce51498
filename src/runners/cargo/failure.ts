// Turns what a failed test printed into a message and places.

import { resolve } from 'node:path';
import { isWithin } from '../../system/paths.ts';
import type { Place } from '../runner.ts';
import { type Explanation, oneLine } from '../shared/output.ts';
import type { Project } from './project.ts';

const PANIC = /^thread '.*'(?: \(\d+\))? panicked at (?:('.*'), )?(.+:\d+):\d+:?$/;
const END_OF_PANIC = /^(?:note: |stack backtrace:|thread '|Differences \(|$)/;
const DEATH = /overflowed its stack|^fatal runtime error|^memory allocation of/;

/** Its places are the project's frames, the deepest first. */
export function explainFailure(project: Project, output: readonly string[]): Explanation {
  const compileError = output.findIndex((line) => /^error(?:\[E\d+\])?: /.test(line));
  // Earlier panics were caught, or belong to threads that the test waited for.
  const start = output.findLastIndex((line) => PANIC.test(line));
  if (start >= 0) return explainPanic(project, output.slice(start), output.slice(0, start));
  if (compileError >= 0) {
    const places = placeOf(project, /--> (.*)/.exec(output[compileError + 1] ?? '')?.[1]);
    return { message: oneLine(output.slice(compileError, compileError + 1)), places };
  }
  const returned = output.findLastIndex((line) => line.startsWith('Error: '));
  const said = returned >= 0 ? output.slice(returned, returned + 4) : output.filter(Boolean).slice(-3);
  return { message: oneLine(said).replace(/^note: /, '') || 'failed with no message', places: [] };
}

/** Why a test program died, from the last that it and Cargo printed. */
export function explainDeath(project: Project, output: readonly string[]): Explanation {
  if (output.some((line) => PANIC.test(line))) return explainFailure(project, output);
  const cause = output.findLast((line) => DEATH.test(line));
  const status = output
    .map((line) => /process didn't exit successfully: .*\((.+)\)$/.exec(line)?.[1])
    .findLast(Boolean);
  return { message: oneLine([cause ?? `the test program died (${status ?? 'no result'})`]), places: [] };
}

/** The place that `src/a.rs:3:5` stands for, if it is in the project. */
export function placeOf({ root, view }: Project, text = ''): Place[] {
  const [, path, line] = /^(.+?):(\d+)(?::|$)/.exec(text) ?? [];
  const file = resolve(root, path ?? '');
  return isWithin(view.top, file) && view.read(file) !== undefined ? [{ file, line: Number(line) }] : [];
}

function explainPanic(
  project: Project,
  [header = '', ...rest]: readonly string[],
  before: readonly string[],
): Explanation {
  const [, inline = '', at] = PANIC.exec(header) ?? [];
  const end = rest.findIndex((line) => END_OF_PANIC.test(line));
  // pretty_assertions prints its values after a blank line, and insta before the panic.
  const diff = [...before, ...rest].filter((line) => /^[<>]|│[-+]/.test(line)).map((line) => line.replace(/.*│/, ''));
  const lines = [inline, ...(end < 0 ? rest : rest.slice(0, end))];
  const hasValues = lines.some((line) => /^\s*left: /.test(line));
  const message = oneLine(hasValues ? lines : [...lines, ...diff]).replace(
    /^assertion (?:`left == right` failed:?|failed: `\(left == right\)`) /,
    '',
  );
  const frames = rest.map((line) => /^\s+at (.*)/.exec(line)?.[1]);
  return { message, places: [at, ...frames].flatMap((text) => (text ? placeOf(project, text) : [])) };
}
