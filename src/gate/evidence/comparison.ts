import { failuresOf, keyOf, saysTheSame } from '../../model/failures.ts';
import type { Failure } from '../../model/findings.ts';
import { type Ended, type Results, type Run, type TestResult, WHOLE_SUITE } from '../../runners/runner.ts';
import type { TestEdits } from '../test-edits/test-edits.ts';

/** What the old bytes say about a failure on the new. `couldNotRunBefore`: there, the test could not run. */
export type Category = 'broken' | 'alreadyFailing' | 'couldNotRunBefore' | 'newFailing' | 'unproven';

export interface Comparison {
  /** The run on the new bytes that showed the failure. */
  current: Results;
  old: Run;
  /** In a copy a test can fail for want of something that was not copied, so only the same failure excuses. */
  inCopy: boolean;
  testEdits: Pick<TestEdits, 'movesTests' | 'mayAddCases' | 'changesCode' | 'newFiles' | 'touches'>;
}

export function categoryOf(failure: Failure, comparison: Comparison): Category {
  const { old } = comparison;
  if (old.ended === 'unstarted') return 'unproven';
  return failure.kind === 'build'
    ? categoryOfBuild(failure, old, comparison)
    : categoryOfTest(failure, old, comparison);
}

function categoryOfTest(failure: Failure, old: Ended, comparison: Comparison): Category {
  const { current, inCopy, testEdits } = comparison;
  const hasMoved = ({ name, unit }: TestResult): boolean =>
    testEdits.movesTests && name === failure.name && !current.tests.some((test) => test.unit === unit);
  const before = old.tests.find((test) => keyOf(test) === failure.key) ?? old.tests.find(hasMoved);
  if (before?.status === 'passed') return 'broken';
  if (before?.status === 'failed') return !inCopy || saysTheSame(before, failure) ? 'alreadyFailing' : 'unproven';
  const couldNotRun = old.faults.some(({ unit }) => unit === failure.unit || unit === WHOLE_SUITE);
  if (!before && couldNotRun) return inCopy ? 'unproven' : 'couldNotRunBefore';
  if (old.ended !== 'finished') return 'unproven';
  if (before) return testEdits.mayAddCases ? 'newFailing' : 'unproven';
  return categoryOfNewName(failure, old, comparison);
}

/** The old bytes have no test of this name. It is new, or its name is random, or the changed code computes it. */
function categoryOfNewName(failure: Failure, old: Results, { current, inCopy, testEdits }: Comparison): Category {
  const now = new Set(current.tests.map(keyOf));
  const neighbours = old.tests.filter((test) => test.unit === failure.unit && !testEdits.touches(test));
  const cases = neighbours.filter(({ name }) => withoutParameters(name) === withoutParameters(failure.name));
  const predecessors = (cases.length > 0 ? cases : neighbours).filter((test) => !now.has(keyOf(test)));
  if (predecessors.some(({ status }) => status === 'failed')) return inCopy ? 'unproven' : 'alreadyFailing';
  const passed = ({ status }: TestResult): boolean => status === 'passed';
  if (testEdits.changesCode && predecessors.some(passed)) return 'broken';
  if (testEdits.mayAddCases) return 'newFailing';
  return cases.some(passed) ? 'broken' : 'unproven';
}

/** `test_rate[10]`, `TestRate/ten` and `rate is 10` are cases of `test_rate`, `TestRate` and `rate is`. */
function withoutParameters(name: string): string {
  return name.replace(/\[.*|(?<=^Test\w*)\/.*|\b[\d.]+\b/gs, '');
}

function categoryOfBuild(failure: Failure, old: Ended, { current, inCopy, testEdits }: Comparison): Category {
  const before = failuresOf(old).find(({ key }) => key === failure.key);
  if (before && saysTheSame(before, failure)) return 'alreadyFailing';

  const inUnit = old.tests.filter(({ unit }) => unit === failure.unit);
  const concerned = inUnit.length > 0 || failure.file ? inUnit : old.tests;
  const passed = concerned.filter(({ status }) => status === 'passed');
  const stillRun = new Set(current.tests.map(keyOf));
  const silenced = passed.filter((test) => !stillRun.has(keyOf(test)));
  if (silenced.some((test) => !testEdits.touches(test))) return 'broken';
  // Mending one error often uncovers the next, so after an old fault only a silenced test counts.
  const wasFaulty = old.faults.some(({ unit }) => passed.length === 0 || unit === failure.unit || unit === WHOLE_SUITE);
  if (wasFaulty) return inCopy ? 'unproven' : 'alreadyFailing';
  if (silenced.length > 0 || (failure.file && testEdits.newFiles.includes(failure.file))) return 'newFailing';
  // It fails outside any test: in a hook, in a command of the test script, or in a package that has no tests.
  if (passed.length > 0) return 'broken';
  if (concerned.some(({ status }) => status === 'failed')) return 'alreadyFailing';
  return failure.file && old.ended === 'finished' && testEdits.mayAddCases ? 'newFailing' : 'unproven';
}
