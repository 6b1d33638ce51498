import type { Job, Run, TestResult } from '../runner.ts';

/** Whether a run was asked to end at its first failed test, and has one. Tests that it lacks may then not have run. */
export function isCutShort(
  run: Run | { tests: Iterable<Pick<TestResult, 'status'>> },
  { stopsEarly }: Pick<Job, 'stopsEarly'>,
): boolean {
  return !!stopsEarly && 'tests' in run && [...run.tests].some(({ status }) => status === 'failed');
}
