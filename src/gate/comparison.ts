import type { Failure } from '../model/findings.ts';
import { type Results, type Run, type TestResult, WHOLE_SUITE } from '../runners/runner.ts';
import { failuresOf, keyOf, saysTheSame } from './failures.ts';

/** What the old bytes say about a failure on the new. `uncovered`: there, the test could not run. */
export type Standing = 'broken' | 'alreadyFailing' | 'uncovered' | 'newFailing' | 'unproven';

export interface Comparison {
  /** The run on the new bytes that showed the failure. */
  current: Results;
  old: Run;
  /** In a copy a test can fail for want of something that was not copied, so only the same failure excuses. */
  inCopy: boolean;
  /** Whether the change moved a test file. */
  movesTests: boolean;
  /** Whether the change added, edited or removed this test. */
  isTouched(test: TestResult): boolean;
}

export function standingOf(failure: Failure, comparison: Comparison): Standing {
  const { old } = comparison;
  if (old.ended === 'unstarted') return 'unproven';
  const standing =
    failure.kind === 'build' ? standingOfBuild(failure, old, comparison) : standingOfTest(failure, old, comparison);
  return standing ?? (old.ended === 'finished' ? 'newFailing' : 'unproven');
}

function standingOfTest(
  failure: Failure,
  old: Results,
  { current, inCopy, movesTests }: Comparison,
): Standing | undefined {
  const hasMoved = ({ name, unit }: TestResult): boolean =>
    movesTests && name === failure.name && !current.tests.some((test) => test.unit === unit);
  const before = old.tests.find((test) => keyOf(test) === failure.key) ?? old.tests.find(hasMoved);
  if (before?.status === 'passed') return 'broken';
  if (before?.status === 'failed') return !inCopy || saysTheSame(before, failure) ? 'alreadyFailing' : 'unproven';
  const couldNotRun = old.faults.some(({ unit }) => unit === failure.unit || unit === WHOLE_SUITE);
  if (!before && couldNotRun) return inCopy ? 'unproven' : 'uncovered';
  return undefined;
}

function standingOfBuild(
  failure: Failure,
  old: Results,
  { current, inCopy, isTouched }: Comparison,
): Standing | undefined {
  const before = failuresOf(old).find(({ key }) => key === failure.key);
  if (before && saysTheSame(before, failure)) return 'alreadyFailing';

  const inUnit = old.tests.filter(({ unit }) => unit === failure.unit);
  const concerned = inUnit.length > 0 || failure.file ? inUnit : old.tests;
  const passed = concerned.filter(({ status }) => status === 'passed');
  const stillRun = new Set(current.tests.map(keyOf));
  const untouched = passed.filter((test) => !isTouched(test));
  if (untouched.some((test) => !stillRun.has(keyOf(test)))) return 'broken';
  // Mending one error often uncovers the next, so after an old fault only a silenced test convicts.
  if (old.faults.length > 0) return inCopy ? 'unproven' : 'alreadyFailing';
  // No test was silenced: a package without tests does not build, or a step of the test script fails.
  if (untouched.length > 0 && !failure.file) return 'broken';
  if (passed.length > 0) return 'newFailing';
  if (concerned.some(({ status }) => status === 'failed')) return 'alreadyFailing';
  return failure.file ? undefined : 'unproven';
}
