import { closeSync, openSync, readSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { CheckObstacle, Diagnostic } from '../model/checks.ts';
import { COMMAND_NOT_FOUND } from '../runners/shared/whole.ts';
import { type Environment, shellScript } from '../system/process.ts';
import type { Check, Output, Report } from './checker.ts';
import { environmentOf, type Site } from './environment.ts';

const MAX_OUTPUT_BYTES = 128 * 1024 ** 2;
const NOT_INSTALLED =
  /No module named '?(mypy|pyright|ruff|alembic)|no such (sub)?command|is not installed|no such tool|could not determine executable|npx canceled/;

/** The check gave no report, which says nothing about the code. */
export class NoReport extends Error {
  constructor(
    readonly kind: CheckObstacle['kind'],
    reason: string,
  ) {
    super(reason);
  }
}

/** Throws `NoReport`. The report names the project's own paths, even if the check ran in a copy. */
export async function runCheck(check: Check, site: Site): Promise<Report> {
  const environment = await environmentOf(check, site);
  if ('advice' in environment) throw new NoReport('missing', environment.advice);
  const report = await check.checker.run(check, {
    dir: site.pathOf(check.dir),
    cache: site.cache,
    call: (args, env) => call(check, site, args, { ...environment.env, ...env }),
  });
  const inProject = (text: string): string => text.replaceAll(site.top, () => site.view.top);
  const told = (text: string): string => site.mask(inProject(text));
  const toldOf = (diagnostic: Diagnostic): Diagnostic => ({
    ...diagnostic,
    file: diagnostic.file && inProject(diagnostic.file),
    message: told(diagnostic.message),
  });
  return {
    ...report,
    failure: report.failure && told(report.failure),
    diagnostics: report.diagnostics.map(toldOf),
    listed: report.listed?.map(toldOf),
  };
}

/** Through files, since a report may be one line of many megabytes. */
async function call(check: Check, site: Site, args: readonly string[], env: Environment): Promise<Output> {
  const [out, err] = [join(site.cache, 'keepgreen.out'), join(site.cache, 'keepgreen.err')];
  const script = shellScript([...(check.checker.launch?.(check) ?? check.program), ...args].join(' '));
  const program = { ...script, cwd: site.pathOf(check.dir), env, spares: check.checker.spares };
  const outputFiles = { stdout: openSync(out, 'w'), stderr: openSync(err, 'w') };
  const exit = await site.launcher.run(program, { signal: site.signal, outputFiles });
  for (const file of Object.values(outputFiles)) closeSync(file);
  const [stdout, stderr] = [takeText(out), takeText(err)];
  if (exit.ended === 'aborted') throw new NoReport('timeout', 'it ran out of time');
  if (exit.ended === 'unstarted') throw new NoReport('missing', exit.reason);
  const isMissing = exit.code === COMMAND_NOT_FOUND || (exit.code !== 0 && stdout === '' && NOT_INSTALLED.test(stderr));
  if (isMissing) throw new NoReport('missing', site.mask(reasonIn(stderr)));
  return { code: exit.code, stdout, stderr };
}

function takeText(path: string): string {
  const size = statSync(path, { throwIfNoEntry: false })?.size;
  if (size === undefined) return '';
  const bytes = Buffer.alloc(Math.min(size, MAX_OUTPUT_BYTES));
  const file = openSync(path, 'r');
  readSync(file, bytes);
  closeSync(file);
  rmSync(path);
  return stripVTControlCharacters(bytes.toString());
}

function reasonIn(stderr: string): string {
  const line = stderr.split('\n').find((text) => NOT_INSTALLED.test(text) || /not found|No such file/.test(text));
  return line?.replace(/^(\S*sh: (line )?\d+|error): /, '') ?? 'a program was not found';
}
