import { hangsOf, narrowTo, passedKeys } from '../../model/failures.ts';
import type { Failure } from '../../model/findings.ts';
import { type Results, type Scope, WHOLE_SUITE } from '../../runners/runner.ts';
import type { SuiteUnderTest } from './suite-under-test.ts';

const HANG_RATIO = 3;

/** What was running when `first` spent its budget hangs if it is quick on the old bytes, and again stalls on the new. */
export async function proveHangs(subject: SuiteUnderTest, first: Results, wide: Scope): Promise<Failure[]> {
  const { testEdits, memory, budgetMs, suite } = subject;
  // When no test can be named, it may as well be a new one, or a suite that is simply slow.
  const hasExcuse = testEdits.writesTests || memory.profile.slowestMs >= budgetMs;
  const unexplained = hangsOf(first, suite.command).filter(
    (hang) => !(isNameless(hang) ? hasExcuse : testEdits.wrote(hang)),
  );
  if (unexplained.length === 0) return [];

  const scope = narrowTo(unexplained, wide);
  const old = await subject.runOld(scope, budgetMs / HANG_RATIO);
  if (old.run.ended !== 'finished') return [];
  const again = await subject.run(scope, Math.max(budgetMs / HANG_RATIO, old.ms * HANG_RATIO));
  if (again.ended !== 'timeout' || again.building) return [];

  const passed = passedKeys(old.run);
  const stalled = new Set(hangsOf(again, suite.command).map(({ key }) => key));
  return unexplained.filter(
    (hang) => stalled.has(hang.key) && (isNameless(hang) ? passed.size > 0 : passed.has(hang.key)),
  );
}

function isNameless({ unit }: Failure): boolean {
  return unit === WHOLE_SUITE;
}
