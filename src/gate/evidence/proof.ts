// A test is broken only if it fails twice, passes on the old bytes, and fails again.

import { failuresOf, keyOf, narrowTo, passedKeys, saysTheSame } from '../../model/failures.ts';
import type { Failure } from '../../model/findings.ts';
import type { Results, Run, Scope } from '../../runners/runner.ts';
import { type Comparison, type Standing, standingOf } from './comparison.ts';
import type { SuiteRunner } from './suite-runner.ts';

export interface Diagnosis {
  failure: Failure;
  standing: Standing | 'flaky';
}

/** The failures that are still there after some re-runs, and what became of the others. */
interface Repetition {
  failing: Failure[];
  others: Diagnosis[];
}

const RE_RUNS_OF_SHAKY = 4;

/** Finds the standing of failures that nothing excuses. They showed in `first`, a run of `wide`. */
export async function prove(
  runner: SuiteRunner,
  suspects: Failure[],
  first: Results,
  wide: Scope,
): Promise<Diagnosis[]> {
  const { scope, failing, others } = await reproduce(runner, suspects, wide);
  const compared = failing.length > 0 ? await compareWithOld(runner, failing, first, scope) : [];
  const accused = compared.filter(({ standing }) => standing === 'broken').map(({ failure }) => failure);
  const confirmed = await repeat(runner, accused, scope, confirmationsFor(runner, accused));
  return [
    ...others,
    ...compared.filter(({ standing }) => standing !== 'broken'),
    ...confirmed.others,
    ...confirmed.failing.map((failure): Diagnosis => ({ failure, standing: 'broken' })),
  ];
}

/** Re-runs the suspects alone. If any passes alone, or fails differently, they are tried in their first company. */
async function reproduce(
  runner: SuiteRunner,
  suspects: Failure[],
  wide: Scope,
): Promise<Repetition & { scope: Scope }> {
  const narrow = narrowTo(suspects, wide);
  const recurrence = recurrencesIn(await runner.run(narrow));
  const isSteady = suspects.every((failure) => recurrence(failure) && saysTheSame(failure, recurrence(failure) ?? {}));
  if (isSteady) return { scope: narrow, failing: suspects, others: [] };
  const times = suspects.every(recurrence) ? 0 : 2;
  return { scope: wide, ...(await repeat(runner, suspects, wide, times)) };
}

async function compareWithOld(
  runner: SuiteRunner,
  failures: Failure[],
  current: Results,
  scope: Scope,
): Promise<Diagnosis[]> {
  const { run: old, inCopy } = await runner.runOld(scope);
  const { testEdits } = runner;
  const comparison: Comparison = { current, old, inCopy, testEdits };
  const diagnoses = failures.map((failure) => ({ failure, standing: standingOf(failure, comparison) }));
  // A unit with no test of its own needs the rest of the suite to show that the old bytes were sound.
  const needsWitness =
    diagnoses.some(({ failure, standing }) => failure.kind === 'build' && standing === 'unproven') &&
    diagnoses.every(({ standing }) => standing !== 'broken');
  // A test that moved is in another unit there.
  const isElsewhere = testEdits.movesTests && diagnoses.some(({ standing }) => standing === 'newFailing');
  if ((needsWitness || isElsewhere) && scope.kind !== 'all')
    return compareWithOld(runner, failures, current, { kind: 'all' });
  // A test that has another name there was not asked for.
  const oldKeys = new Set(old.ended === 'finished' ? old.tests.map(keyOf) : failures.map(({ key }) => key));
  return scope.kind === 'tests' && failures.some(({ key }) => !oldKeys.has(key))
    ? compareWithOld(runner, failures, current, {
        kind: 'units',
        units: [...new Set(failures.map(({ unit }) => unit))],
      })
    : diagnoses;
}

/** An outage that ended before the old bytes were tried looks like a regression until then. A compiler has none. */
function confirmationsFor({ memory }: SuiteRunner, accused: readonly Failure[]): number {
  if (accused.some(({ kind, origins }) => kind === 'build' && origins.length > 0)) return 0;
  return accused.every(({ key }) => memory.wasFlaky(key)) ? RE_RUNS_OF_SHAKY : 1;
}

async function repeat(runner: SuiteRunner, failures: Failure[], scope: Scope, times: number): Promise<Repetition> {
  if (failures.length === 0 || times === 0) return { failing: failures, others: [] };
  const run = await runner.run(scope);
  const recurrence = recurrencesIn(run);
  const gone = failures
    .filter((failure) => !recurrence(failure))
    .map((failure): Diagnosis => ({ failure, standing: passesIn(run, failure) ? 'flaky' : 'unproven' }));
  const rest = await repeat(runner, failures.filter(recurrence), scope, times - 1);
  return { failing: rest.failing, others: [...gone, ...rest.others] };
}

/** Finds a failure again in `run`. A test whose name is random is known by the line that it fails at. */
function recurrencesIn(run: Run): (failure: Failure) => Failure | undefined {
  if (run.ended === 'unstarted') return () => undefined;
  const failures = failuresOf(run);
  const byKey = new Map(failures.map((failure) => [failure.key, failure]));
  const ran = new Set(run.tests.map(keyOf));
  return ({ key, unit, file, line }) =>
    ran.has(key) || line === undefined
      ? byKey.get(key)
      : failures.find((other) => other.unit === unit && other.file === file && other.line === line);
}

function passesIn(run: Run, { kind, key, unit }: Failure): boolean {
  if (run.ended === 'unstarted') return false;
  if (kind !== 'build') return passedKeys(run).has(key);
  return run.ended === 'finished' && !run.faults.some((fault) => fault.unit === unit);
}
