// Cargo keeps one build of each target. A proof goes from the new bytes to the old and back, and would build twice more.

import { constants, copyFileSync, linkSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { digest } from '../../../system/digest.ts';
import { attempt } from '../../../system/errors.ts';
import { entriesOf, readText, statIfPresent } from '../../../system/files.ts';
import { tryParseJson } from '../../../system/json.ts';
import type { Job, TestResult, Unit } from '../../runner.ts';
import { keepNewest } from '../../shared/newest-files.ts';
import type { Project } from '../project.ts';
import type { Transcript } from '../transcript.ts';
import { fingerprint, inputsOfBuild } from './inputs.ts';

const keptSchema = z.object({
  unit: z.string(),
  executable: z.string(),
  /** A linker that writes in place would change it through the hard link. */
  stamp: z.string(),
  inputs: z.array(z.string()),
  fingerprint: z.string(),
  /** How its quick tests ended under Cargo, by name. */
  endings: z.array(z.tuple([z.string(), z.string()])),
});
export type KeptProgram = z.infer<typeof keptSchema>;

const KEPT_PROGRAMS = 12;
const KEPT_OF_ONE_RUN = 4;
/** A slower test gains little from a saved build. */
const MAX_TEST_MS = 1000;
/** Where no hard link can be made. */
const MAX_COPIED_BYTES = 64 * 2 ** 20;
const NOTES = 'kept.json';

/** Keeps the test programs of a run that came to its end, those with a failure first. */
export function keepPrograms(project: Project, transcript: Transcript, tests: readonly TestResult[], job: Job): void {
  const { programs, artifacts } = transcript;
  // An integration test may start the crate's programs, which the next build replaces.
  const hasPrograms = artifacts.some(({ unit, executable }) => executable && !unit);
  const wanted = programs
    .filter(
      ({ target: { kind }, harness }) => harness.results.size > 0 && (!hasPrograms || kind === 'lib' || kind === 'bin'),
    )
    .sort((a, b) => +b.failed - +a.failed)
    .flatMap(({ target }) => artifacts.filter(({ unit }) => unit === target.unit))
    .slice(0, KEPT_OF_ONE_RUN);
  const inputs = wanted.length > 0 && inputsOfBuild(project, transcript, job);
  if (!inputs) return;
  const built = { inputs, fingerprint: fingerprint(project, inputs, job) };
  for (const { unit = '', executable = '' } of wanted) {
    const endings = tests
      .filter((test) => test.unit === unit && (test.ms ?? 0) <= MAX_TEST_MS)
      .map((test): [string, string] => [test.name, endingOf(test)]);
    attempt(() => keep({ unit, executable, endings, ...built }, job));
  }
  keepNewest(folderOf(job), KEPT_PROGRAMS);
}

/** The programs of `unit` that were built from the bytes that are on disk now. */
export function findKept(project: Project, unit: Unit, job: Job): KeptProgram[] {
  return entriesOf(folderOf(job))
    .flatMap(({ name }) => readNotes(join(folderOf(job), name)) ?? [])
    .filter(
      (kept) =>
        kept.unit === unit &&
        kept.stamp === stampOf(kept.executable) &&
        kept.fingerprint === fingerprint(project, kept.inputs, job),
    );
}

export function endingOf({ status, message = '' }: TestResult): string {
  // A message may hold a secret, and this is stored.
  return digest(`${status} ${message}`);
}

function keep(program: Omit<KeptProgram, 'stamp'>, job: Job): void {
  const dir = join(folderOf(job), digest(`${program.unit} ${program.fingerprint}`));
  const endings = [...new Map([...(readNotes(dir)?.endings ?? []), ...program.endings])];
  const executable = join(dir, basename(program.executable));
  rmSync(dir, { recursive: true, force: true });
  mkdirSync(dir, { recursive: true });
  try {
    linkSync(program.executable, executable);
  } catch {
    if (statSync(program.executable).size > MAX_COPIED_BYTES) return;
    copyFileSync(program.executable, executable, constants.COPYFILE_FICLONE);
  }
  writeFileSync(join(dir, NOTES), JSON.stringify({ ...program, executable, stamp: stampOf(executable), endings }));
}

function readNotes(dir: string): KeptProgram | undefined {
  return tryParseJson(keptSchema, readText(join(dir, NOTES)));
}

function stampOf(path: string): string | undefined {
  const stats = statIfPresent(path);
  return stats && `${stats.size} ${stats.mtimeMs}`;
}

function folderOf({ cache }: Job): string {
  return join(cache, 'programs');
}
