// A test is broken only if it fails twice, passes on the old bytes, and fails again.

import {
  failuresOf,
  keyOf,
  MAX_NAMED_TESTS,
  narrowTo,
  narrowToUnits,
  passedKeys,
  saysTheSame,
} from '../../model/failures.ts';
import type { Failure } from '../../model/findings.ts';
import type { Results, Run, Scope } from '../../runners/runner.ts';
import { indexBy } from '../../system/collections.ts';
import { type Category, type Comparison, categoryOf } from './comparison.ts';
import type { SuiteUnderTest } from './suite-under-test.ts';

export interface Diagnosis {
  failure: Failure;
  category: Category | 'flaky';
  /** Others had settled the verdict. */
  isUntried?: boolean;
}

/** The failures that are still there after some re-runs, and what became of the others. */
interface Repetition {
  failing: Failure[];
  others: Diagnosis[];
}

const RE_RUNS_OF_FLAKY = 4;
/** What leaving failures out has to save in each run, to be worth a count that says "at least". */
const WORTH_LEAVING_MS = 100;

/** As `prove`, but one broken test settles a revert: where the others would take time, it is tried first. */
export async function proveEnough(
  subject: SuiteUnderTest,
  unexplained: Failure[],
  first: Results,
  wide: Scope,
): Promise<Diagnosis[]> {
  const later = subject.needsAllFailures ? [] : worthLeaving(subject, unexplained, first);
  const sample = unexplained.filter((failure) => !later.includes(failure));
  const found = await prove(subject, sample, first, wide);
  if (later.length === 0) return found;
  const rest = found.some(({ category }) => category === 'broken')
    ? later.map((failure): Diagnosis => ({ failure, category: 'unproven', isUntried: true }))
    : await prove(subject, later, first, wide);
  return [...found, ...rest];
}

/** All but the quickest of the failed tests that passed when they last ran. Any other may be an old failure. */
function worthLeaving(
  { passedBefore }: SuiteUnderTest,
  failures: Failure[],
  { tests, units = [] }: Results,
): Failure[] {
  const ofUnit = indexBy(tests, ({ unit }) => [unit]);
  const shareMs = new Map(units.map(({ unit, ms }) => [unit, ms / (ofUnit.get(unit)?.length ?? 1)]));
  // Tests that run side by side, as ava's do, have no times of their own.
  const testMs = new Map(tests.map((test) => [keyOf(test), test.ms ?? shareMs.get(test.unit) ?? 0]));
  const costOf = (some: readonly Failure[]): number =>
    some.reduce((sum, { key }) => sum + (testMs.get(key) ?? 0), 0) +
    units.reduce((sum, { unit, ms }) => sum + (some.some((failure) => failure.unit === unit) ? ms : 0), 0);
  const [, ...others] = failures.filter(passedBefore).sort((a, b) => costOf([a]) - costOf([b]));
  const saved = costOf(failures) - costOf(failures.filter((failure) => !others.includes(failure)));
  return saved > WORTH_LEAVING_MS || others.length >= MAX_NAMED_TESTS ? others : [];
}

/** Finds the category of failures that nothing excuses. They showed in `first`, a run of `wide`. */
export async function prove(
  subject: SuiteUnderTest,
  unexplained: Failure[],
  first: Results,
  wide: Scope,
): Promise<Diagnosis[]> {
  const { scope: narrowest, failing, others } = await reproduce(subject, unexplained, wide);
  const alone = failing.length > 0 ? await compareWithOld(subject, failing, first, narrowest) : [];
  // Alone, a test that needs an earlier one fails on any bytes.
  const needsCompany = ({ failure, category }: Diagnosis): boolean =>
    narrowest !== wide &&
    narrowest.kind === 'tests' &&
    category === 'alreadyFailing' &&
    !subject.memory.hasSeen(failure);
  const scope = alone.some(needsCompany) ? narrowToUnits(failing, wide) : narrowest;
  const compared = scope === narrowest ? alone : await compareWithOld(subject, failing, first, scope);
  const regressions = compared.filter(({ category }) => category === 'broken').map(({ failure }) => failure);
  const mayBeChance = scope !== narrowest || missesChange(subject, first);
  const steady = await passOnOldAgain(subject, regressions, scope, mayBeChance ? RE_RUNS_OF_FLAKY : 0);
  const confirmed = await confirm(subject, steady.failing, scope);
  return [
    ...others,
    ...compared.filter(({ category }) => category !== 'broken'),
    ...steady.others,
    ...confirmed.others,
    ...confirmed.failing.map((failure): Diagnosis => ({ failure, category: 'broken' })),
  ];
}

/** Re-runs the failures alone. If any passes alone, or fails differently, they are tried in their first company. */
async function reproduce(
  subject: SuiteUnderTest,
  unexplained: Failure[],
  wide: Scope,
): Promise<Repetition & { scope: Scope }> {
  const narrow = narrowTo(unexplained, wide);
  const recurrence = recurrencesIn(await subject.run(narrow));
  const isSteady = unexplained.every(
    (failure) => recurrence(failure) && saysTheSame(failure, recurrence(failure) ?? {}),
  );
  if (isSteady) return { scope: narrow, failing: unexplained, others: [] };
  const times = unexplained.every(recurrence) ? 0 : 2;
  return { scope: wide, ...(await failAgain(subject, unexplained, wide, times)) };
}

async function compareWithOld(
  subject: SuiteUnderTest,
  failures: Failure[],
  current: Results,
  scope: Scope,
): Promise<Diagnosis[]> {
  const { run: old, inCopy } = await subject.runOld(scope);
  const { testEdits } = subject;
  const comparison: Comparison = { current, old, inCopy, testEdits };
  const diagnoses = failures.map((failure) => ({ failure, category: categoryOf(failure, comparison) }));
  // A unit with no test of its own needs the rest of the suite to show that the old bytes were sound.
  const needsWholeSuite =
    diagnoses.some(({ failure, category }) => failure.kind === 'build' && category === 'unproven') &&
    diagnoses.every(({ category }) => category !== 'broken');
  // A test that moved is in another unit there.
  const isElsewhere = testEdits.movesTests && diagnoses.some(({ category }) => category === 'newFailing');
  if ((needsWholeSuite || isElsewhere) && scope.kind !== 'all')
    return compareWithOld(subject, failures, current, { kind: 'all' });
  // A test that has another name there was not asked for.
  const oldKeys = new Set(old.ended === 'finished' ? old.tests.map(keyOf) : failures.map(({ key }) => key));
  return scope.kind === 'tests' && failures.some(({ key }) => !oldKeys.has(key))
    ? compareWithOld(subject, failures, current, {
        kind: 'units',
        units: [...new Set(failures.map(({ unit }) => unit))],
      })
    : diagnoses;
}

/** Whether the tests ran, and were seen to load none of the changed files. */
function missesChange({ paths }: SuiteUnderTest, { unreached = [], faults }: Results): boolean {
  const isMissed = (path: string): boolean => unreached.some((gap) => gap.path === path && !gap.oldBuild);
  return faults.length === 0 && paths.length > 0 && paths.every(isMissed);
}

/** A test that mostly fails may have passed on the old bytes by chance. */
function passOnOldAgain(
  subject: SuiteUnderTest,
  failures: Failure[],
  scope: Scope,
  times: number,
): Promise<Repetition> {
  return sift(failures, times, async () => {
    const { run } = await subject.runOld(scope);
    const recurrence = recurrencesIn(run);
    return (failure) => {
      if (recurrence(failure)) return 'flaky';
      return run.ended === 'finished' ? undefined : 'unproven';
    };
  });
}

/** An outage that ended before the old bytes were tried looks like a regression until then. A compiler has none. */
async function confirm(subject: SuiteUnderTest, regressions: Failure[], scope: Scope): Promise<Repetition> {
  const first = await failAgain(subject, regressions, scope, regressions.some(subject.isCompilerError) ? 0 : 1);
  const areAllFlaky = first.failing.every(({ key }) => subject.memory.profile.flaky.includes(key));
  const rest = await failAgain(subject, first.failing, scope, areAllFlaky ? RE_RUNS_OF_FLAKY - 1 : 0);
  return { failing: rest.failing, others: [...first.others, ...rest.others] };
}

function failAgain(subject: SuiteUnderTest, failures: Failure[], scope: Scope, times: number): Promise<Repetition> {
  return sift(failures, times, async () => {
    const run = await subject.run(scope);
    const recurrence = recurrencesIn(run);
    return (failure) => {
      if (recurrence(failure)) return undefined;
      return passesIn(run, failure) ? 'flaky' : 'unproven';
    };
  });
}

/** Runs again up to `times`, while any failure is left. After each run, those that it gives a category drop out. */
async function sift(
  failures: Failure[],
  times: number,
  runAgain: () => Promise<(failure: Failure) => 'flaky' | 'unproven' | undefined>,
): Promise<Repetition> {
  let failing = failures;
  const others: Diagnosis[] = [];
  for (let done = 0; done < times && failing.length > 0; done++) {
    const categorise = await runAgain();
    const judged = failing.map((failure) => ({ failure, category: categorise(failure) }));
    others.push(...judged.flatMap(({ failure, category }) => (category ? { failure, category } : [])));
    failing = judged.flatMap(({ failure, category }) => (category ? [] : failure));
  }
  return { failing, others };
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
