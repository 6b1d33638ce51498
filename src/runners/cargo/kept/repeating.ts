// Repeats tests in the programs that were built from the same bytes, without Cargo.

import { join } from 'node:path';
import { indexBy } from '../../../system/collections.ts';
import type { Job, Run, TestId, TestResult, Unit } from '../../runner.ts';
import { environmentFor } from '../batch.ts';
import type { Crate, Target } from '../crate.ts';
import type { Project } from '../project.ts';
import { readProgram } from '../results.ts';
import { readProgramLine, startedProgram } from '../transcript.ts';
import { endingOf, findKept, type KeptProgram } from './programs.ts';

interface Repetition {
  crate: Crate;
  target: Target;
  kept: KeptProgram;
  names: string[];
}

/** Past this a test may hang, which only a run by Cargo can tell. */
const LIMIT_MS = 3000;

/** Undefined if Cargo has to run them: there is no such program, or a test may have failed for being started this way. */
export async function repeatInKept(
  project: Project,
  crates: readonly Crate[],
  wanted: readonly TestId[],
  job: Job,
): Promise<Run | undefined> {
  const plan = (unit: Unit, names: string[]): Repetition | undefined => {
    const crate = crates.find(({ targets }) => targets.some((target) => target.unit === unit));
    const target = crate?.targets.find((one) => one.unit === unit);
    const kept = findKept(project, unit, job).find(({ endings }) =>
      names.every((name) => endings.some(([known]) => known === name)),
    );
    return crate && target && kept && !project.view.excludes(target.source)
      ? { crate, target, kept, names }
      : undefined;
  };
  const planned = [...indexBy(wanted, ({ unit }) => [unit])].map(([unit, tests]) =>
    plan(
      unit,
      tests.map(({ name }) => name),
    ),
  );
  if (planned.includes(undefined)) return undefined;
  const tests: TestResult[] = [];
  for (const repetition of planned) {
    const results = repetition && (await repeat(project, repetition, job));
    if (!results) return undefined;
    tests.push(...results);
  }
  return { ended: 'finished', tests, faults: [] };
}

async function repeat(
  project: Project,
  { crate, target, kept, names }: Repetition,
  job: Job,
): Promise<TestResult[] | undefined> {
  const program = startedProgram(target);
  const lines: string[] = [];
  const env = {
    ...environmentFor(project, job),
    CARGO_MANIFEST_DIR: crate.dir,
    CARGO_MANIFEST_PATH: join(crate.dir, 'Cargo.toml'),
    CARGO_PKG_NAME: crate.name,
    CARGO_PKG_VERSION: crate.version,
  };
  const exit = await job.launcher.run(
    { file: kept.executable, args: [...project.harnessFlags, '--exact', ...names], cwd: crate.dir, env },
    {
      signal: AbortSignal.any([job.signal, AbortSignal.timeout(LIMIT_MS)]),
      onLine: (line) => lines.push(line),
      hasTestInHand: () => true,
    },
  );
  for (const line of lines) readProgramLine(program, line);
  if (exit.ended !== 'exited' || program.harness.stage !== 'completed') return undefined;
  const { tests, faults } = readProgram(project, { ...program, failed: exit.code !== 0 });
  const earlier = new Map(kept.endings);
  const isSound = (test: TestResult): boolean => test.status === 'passed' || endingOf(test) === earlier.get(test.name);
  if (faults.length > 0 || tests.length !== new Set(names).size || !tests.every(isSound)) return undefined;
  for (const line of lines) job.log(line);
  return tests;
}
