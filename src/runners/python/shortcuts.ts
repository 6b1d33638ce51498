// Most of a short run goes into importing libraries and, in Django, into migrations. So a second server keeps the
// libraries imported, and the migrated database is loaded from a file. Either can make a difference: no failure is
// believed until a plain run has agreed, and a whole run is always plain.

import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { keyOf, passedKeys } from '../../model/failures.ts';
import { CLOCK_TICK_MS, modifiedAt, readText } from '../../system/files.ts';
import { readJson } from '../../system/json.ts';
import { type Job, type Results, type Run, type Scope, WHOLE_SUITE } from '../runner.ts';
import { unitsOf } from '../shared/scope.ts';
import { type Event, hasEvent } from './events.ts';

export interface Shortcuts {
  preloadsLibraries: boolean;
  /** Only if all that the migrations depend on is as it was. */
  loadsDatabase: boolean;
}

export type RunWith = (shortcuts: Shortcuts) => Promise<{ run: Run; events: Event[] }>;

/** keepgreen_libraries.py writes it. */
export function libraryList({ cache }: Job): string {
  return join(cache, 'libraries.json');
}

/** keepgreen_migrated.py writes it. */
export function migratedDatabase({ cache }: Job): string {
  return join(cache, 'migrated-database');
}

export async function runSoonest(scope: Scope, job: Job, runWith: RunWith, mayPreload = true): Promise<Run> {
  const plain = async (): Promise<Run> => (await runWith({ preloadsLibraries: false, loadsDatabase: false })).run;
  if (!unitsOf(scope)) return plain();
  // Only Linux shows which libraries start threads.
  const preloadsLibraries =
    mayPreload && process.platform === 'linux' && !!job.warmProcesses && existsSync(libraryList(job));
  const { run: quick, events } = await runWith({ preloadsLibraries, loadsDatabase: existsSync(migratedDatabase(job)) });
  const isRestored = hasEvent(events, 'restored');
  if (!preloadsLibraries && !isRestored) return quick;
  // The library that was misled is off the list now, and the database is not to blame.
  if (hasEvent(events, 'misled')) return runSoonest(scope, job, runWith, false);
  if (quick.ended === 'finished' && quick.probeFailure) {
    forgetShortcuts(job);
    return plain();
  }

  // A test that bears one shortcut may not bear the other.
  const path = join(job.cache, `agreed${preloadsLibraries ? '-libraries' : ''}${isRestored ? '-database' : ''}.json`);
  const agreed = new Set(readJson(z.array(z.string()), path));
  const known = agreed.size;
  // A test that has been mended may fail next for another reason. A proof's pass on the old bytes mends nothing.
  const mended = isRestored && job.traced && quick.ended === 'finished' ? passedKeys(quick) : [];
  for (const key of mended) agreed.delete(key);
  const doubted = quick.ended === 'finished' ? failedIn(quick).filter((key) => !agreed.has(key)) : [];
  const run = doubted.length > 0 ? await plain() : quick;
  const failed = new Set(run.ended === 'finished' ? failedIn(run) : []);
  if (run.ended === 'finished' && doubted.every((key) => failed.has(key))) {
    // An edit can make a test that passed rely on what the migrations did to their own process.
    const news = (isRestored ? [...failed] : seenIn(run)).filter((key) => !agreed.has(key));
    if (news.length > 0 || agreed.size < known) writeFileSync(path, JSON.stringify([...new Set([...agreed, ...news])]));
  } else if (run.ended === 'finished') {
    forgetShortcuts(job);
  } else if (preloadsLibraries) {
    // A run may hang for a lock or a thread that a fork has lost.
    rmSync(libraryList(job), { force: true });
  }
  return run;
}

/** The file must hold no secret that a migration has stored. */
export function dropDatabaseWithSecret(job: Job, savedSince: number): void {
  const path = migratedDatabase(job);
  const text = modifiedAt(path) >= savedSince - CLOCK_TICK_MS ? readText(path) : '';
  if (job.maskWith(job.env)(text) !== text) rmSync(path, { force: true });
}

/** Later runs make them again. */
function forgetShortcuts(job: Job): void {
  for (const path of [libraryList(job), migratedDatabase(job)]) rmSync(path, { force: true });
}

function failedIn({ tests, faults }: Results): string[] {
  return [...tests.filter(({ status }) => status === 'failed').map(keyOf), ...faults.map(({ unit }) => unit)];
}

/** Its tests, and what had to load for them. */
function seenIn({ tests, faults }: Results): string[] {
  const ran = tests.filter(({ status }) => status !== 'skipped');
  return [...ran.flatMap((test) => [keyOf(test), test.unit, WHOLE_SUITE]), ...faults.map(({ unit }) => unit)];
}
