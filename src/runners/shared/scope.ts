import { type Job, type Run, type Scope, type TestId, type TestResult, type Unit, WHOLE_SUITE } from '../runner.ts';

/** The units that `scope` touches, each once. Undefined if it takes the whole suite. */
export function unitsOf(scope: Scope): Unit[] | undefined {
  if (scope.kind === 'all') return undefined;
  const units = scope.kind === 'units' ? scope.units : scope.tests.map(({ unit }) => unit);
  return units.includes(WHOLE_SUITE) ? undefined : [...new Set(units)];
}

export function sparedBy(scope: Scope): TestId[] {
  return (scope.kind === 'units' && scope.spared) || [];
}

/** Whether a run was asked to end at its first failed test, and has one. Tests that it lacks may then not have run. */
export function isCutShort(
  run: Run | { tests: Iterable<Pick<TestResult, 'status'>> },
  { stopsEarly }: Pick<Job, 'stopsEarly'>,
): boolean {
  return !!stopsEarly && 'tests' in run && [...run.tests].some(({ status }) => status === 'failed');
}
