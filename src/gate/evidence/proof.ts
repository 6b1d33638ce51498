// A test is broken only if it fails twice, passes on the old bytes, and fails again.

import { failuresOf, keyOf, narrowTo, passedKeys, saysTheSame } from '../../model/failures.ts';
import type { Failure } from '../../model/findings.ts';
import type { Results, Run, Scope } from '../../runners/runner.ts';
import { type Category, type Comparison, categoryOf } from './comparison.ts';
import type { SuiteRunner } from './suite-runner.ts';

export interface Diagnosis {
  failure: Failure;
  category: Category | 'flaky';
}

/** The failures that are still there after some re-runs, and what became of the others. */
interface Repetition {
  failing: Failure[];
  others: Diagnosis[];
}

const RE_RUNS_OF_FLAKY = 4;

/** Finds the category of failures that nothing excuses. They showed in `first`, a run of `wide`. */
export async function prove(
  runner: SuiteRunner,
  unexplained: Failure[],
  first: Results,
  wide: Scope,
): Promise<Diagnosis[]> {
  const { scope, failing, others } = await reproduce(runner, unexplained, wide);
  const compared = failing.length > 0 ? await compareWithOld(runner, failing, first, scope) : [];
  const regressions = compared.filter(({ category }) => category === 'broken').map(({ failure }) => failure);
  const confirmed = await repeat(runner, regressions, scope, confirmationsFor(runner, regressions));
  return [
    ...others,
    ...compared.filter(({ category }) => category !== 'broken'),
    ...confirmed.others,
    ...confirmed.failing.map((failure): Diagnosis => ({ failure, category: 'broken' })),
  ];
}

/** Re-runs the failures alone. If any passes alone, or fails differently, they are tried in their first company. */
async function reproduce(
  runner: SuiteRunner,
  unexplained: Failure[],
  wide: Scope,
): Promise<Repetition & { scope: Scope }> {
  const narrow = narrowTo(unexplained, wide);
  const recurrence = recurrencesIn(await runner.run(narrow));
  const isSteady = unexplained.every(
    (failure) => recurrence(failure) && saysTheSame(failure, recurrence(failure) ?? {}),
  );
  if (isSteady) return { scope: narrow, failing: unexplained, others: [] };
  const times = unexplained.every(recurrence) ? 0 : 2;
  return { scope: wide, ...(await repeat(runner, unexplained, wide, times)) };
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
  const diagnoses = failures.map((failure) => ({ failure, category: categoryOf(failure, comparison) }));
  // A unit with no test of its own needs the rest of the suite to show that the old bytes were sound.
  const needsWholeSuite =
    diagnoses.some(({ failure, category }) => failure.kind === 'build' && category === 'unproven') &&
    diagnoses.every(({ category }) => category !== 'broken');
  // A test that moved is in another unit there.
  const isElsewhere = testEdits.movesTests && diagnoses.some(({ category }) => category === 'newFailing');
  if ((needsWholeSuite || isElsewhere) && scope.kind !== 'all')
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
function confirmationsFor({ memory }: SuiteRunner, regressions: readonly Failure[]): number {
  if (regressions.some(({ kind, origins }) => kind === 'build' && origins.length > 0)) return 0;
  return regressions.every(({ key }) => memory.wasFlaky(key)) ? RE_RUNS_OF_FLAKY : 1;
}

async function repeat(runner: SuiteRunner, failures: Failure[], scope: Scope, times: number): Promise<Repetition> {
  if (failures.length === 0 || times === 0) return { failing: failures, others: [] };
  const run = await runner.run(scope);
  const recurrence = recurrencesIn(run);
  const gone = failures
    .filter((failure) => !recurrence(failure))
    .map((failure): Diagnosis => ({ failure, category: passesIn(run, failure) ? 'flaky' : 'unproven' }));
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
