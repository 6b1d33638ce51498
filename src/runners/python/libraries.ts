// Most of a short run goes into importing libraries, so a second server keeps them imported. That changes the order of
// imports, which can matter: no failure is believed until a plain run has agreed, and a whole run is always plain.

import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { keyOf } from '../../model/failures.ts';
import { readJson } from '../../system/json.ts';
import { type Job, type Results, type Run, type Scope, WHOLE_SUITE } from '../runner.ts';
import { unitsOf } from '../shared/scope.ts';

/** Gives nothing if the probe saw that importing ahead had changed the run. */
type RunAhead = () => Promise<Run | undefined>;

/** keepgreen_libraries.py writes it. */
export function libraryList({ cache }: Job): string {
  return join(cache, 'libraries.json');
}

export async function runSoonest(scope: Scope, job: Job, ahead: RunAhead, plain: () => Promise<Run>): Promise<Run> {
  // Only Linux shows which libraries start threads.
  const mayPreload = process.platform === 'linux' && job.warmProcesses && unitsOf(scope);
  const quick = mayPreload && existsSync(libraryList(job)) ? await ahead() : undefined;
  if (quick?.ended === 'finished' && quick.probeFailure) forgetLibraries(job);
  if (!quick || !existsSync(libraryList(job))) return plain();

  const path = join(job.cache, 'libraries-agreed.json');
  const agreed = new Set(readJson(z.array(z.string()), path));
  const doubted = quick.ended === 'finished' ? failedIn(quick).filter((key) => !agreed.has(key)) : [];
  const run = doubted.length > 0 ? await plain() : quick;
  const failed = new Set(run.ended === 'finished' ? failedIn(run) : []);
  if (run.ended === 'finished' && doubted.every((key) => failed.has(key))) {
    const news = seenIn(run).filter((key) => !agreed.has(key));
    if (news.length > 0) writeFileSync(path, JSON.stringify([...new Set([...agreed, ...news])]));
  } else {
    forgetLibraries(job);
  }
  return run;
}

/** The next whole run makes the list again. */
function forgetLibraries(job: Job): void {
  rmSync(libraryList(job), { force: true });
}

function failedIn({ tests, faults }: Results): string[] {
  return [...tests.filter(({ status }) => status === 'failed').map(keyOf), ...faults.map(({ unit }) => unit)];
}

/** Its tests, and what had to load for them. */
function seenIn({ tests, faults }: Results): string[] {
  const ran = tests.filter(({ status }) => status !== 'skipped');
  return [...ran.flatMap((test) => [keyOf(test), test.unit, WHOLE_SUITE]), ...faults.map(({ unit }) => unit)];
}
