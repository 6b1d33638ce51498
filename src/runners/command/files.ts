// A command with `{files}` in it runs the test files that the language's own runner selects.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { quotePath } from '../../commands/syntax.ts';
import { relativePosix } from '../../system/paths.ts';
import type { ChangedFile, Job, Run, Scope, Selection, Suite } from '../runner.ts';
import { unitsOf } from '../shared/scope.ts';
import { FILES, folderOf } from './reading.ts';
import { runReporting } from './reporting.ts';
import { commandSuite } from './runner.ts';

/** Past this, a command line may be too long for Windows. */
const MAX_LIST_LENGTH = 6000;
const ALL: Selection = { kind: 'all', likely: [] };
const listSchema = z.array(z.string());

/**
 * Its output does not say which file a failure is of, so the files that run together are one unit: their list, as JSON.
 * `detected` gives the suites that would test a file without the command.
 */
export function filesSuite(script: string, root: string, detected: (path: string) => Suite[]): Suite {
  const dir = folderOf(script, root);
  return {
    ...commandSuite(script, root),
    async select(changed, job) {
      const lists = await Promise.all(changed.map((file) => testFilesFor(file, detected(file.path), job)));
      if (lists.includes(undefined)) return ALL;
      const files = [...new Set(lists.flatMap((list) => list ?? []))].map((path) => relativePosix(dir, path));
      const unit = JSON.stringify(files.sort());
      if (files.length === 0) return { kind: 'none' };
      return unit.length > MAX_LIST_LENGTH ? ALL : { kind: 'units', units: [unit], likely: [] };
    },
    run: (scope, job) => runFiles(script, root, scope, job),
  };
}

/** Undefined if any test may be affected, or if the runner's units are no files. */
async function testFilesFor(file: ChangedFile, suites: readonly Suite[], job: Job): Promise<string[] | undefined> {
  const paths: string[] = [];
  for (const suite of suites) {
    const selection = suite.hasFileUnits ? await suite.select([file], job) : ALL;
    if (selection.kind === 'all') return undefined;
    if (selection.kind === 'units') paths.push(...selection.units.map((unit) => resolve(suite.root, unit)));
  }
  return suites.length > 0 ? paths : undefined;
}

async function runFiles(script: string, root: string, scope: Scope, job: Job): Promise<Run> {
  const [unit, ...others] = unitsOf(scope) ?? [];
  const runWith = (list: string): Promise<Run> => runReporting(script.split(FILES).join(list), root, job, script);
  if (!unit || others.length > 0) return runWith('');
  const files = listSchema.parse(JSON.parse(unit)).filter((path) => existsSync(resolve(folderOf(script, root), path)));
  if (files.length === 0) return { ended: 'finished', tests: [], faults: [] };
  const run = await runWith(files.map((path) => quotePath(path.replace(/^-/, './-'))).join(' '));
  if (run.ended === 'unstarted') return run;
  const ofUnit = <T>(results: readonly T[]): T[] => results.map((result) => ({ ...result, unit }));
  return { ...run, tests: ofUnit(run.tests), faults: ofUnit(run.faults) };
}
