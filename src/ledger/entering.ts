// Enters the results of a run in the ledger.

import {
  type Mark,
  type Results,
  type Scope,
  type TestResult,
  type Trace,
  type Unit,
  WHOLE_SUITE,
} from '../runners/runner.ts';
import { sparedBy, unitsOf } from '../runners/shared/scope.ts';
import { indexBy } from '../system/collections.ts';
import { withUnits } from './debts.ts';
import { type Ledger, type MarkSet, markSetOf, positionsIn, type RecordedTest, type RecordedUnit } from './ledger.ts';

export interface RecordedRun {
  scope: Scope;
  results: Results;
  /** Whether it came to its end. */
  isWhole: boolean;
}

export function afterRun(ledger: Ledger, { scope, results, isWhole }: RecordedRun): Ledger {
  const isSound = [...results.faults, ...results.tests].every(({ unit }) => unit !== WHOLE_SUITE);
  if (!isSound && isWhole) return { ...ledger, isComplete: false };
  const isAll = isWhole && !unitsOf(scope);
  // Starting afresh drops the marks of code that is gone.
  const positions = new Map((isAll ? [] : ledger.marks).map((mark, position) => [mark, position]));
  const positionOf = (mark: Mark): number => positions.get(mark) ?? positions.set(mark, positions.size).size - 1;
  const setOf = (marks: readonly Mark[] = [], earlier: MarkSet = ''): MarkSet =>
    marks.length > 0 ? markSetOf(new Set([...positionsIn(earlier), ...marks.map(positionOf)])) : earlier;

  const ran = indexBy(results.tests, ({ unit, status, isPart }) => (status === 'running' || isPart ? [] : [unit]));
  const spared = indexBy(sparedBy(scope), ({ unit }) => [unit]);
  const measured = new Map(results.units?.map((one) => [one.unit, one]));
  const faulty = new Set(results.faults.map(({ unit }) => unit));
  const touched = new Set<Unit>([...ran.keys(), ...faulty, ...((isWhole && unitsOf(scope)) || [])]);
  touched.delete(WHOLE_SUITE);

  const enter = (earlier: RecordedUnit): RecordedUnit => {
    const { ms = earlier.ms, trace, sparesByFile = earlier.sparesByFile } = measured.get(earlier.unit) ?? {};
    const tests = ran.get(earlier.unit) ?? [];
    const hasFault = faulty.has(earlier.unit);
    const [ranNames, sparedNames] = [tests, spared.get(earlier.unit) ?? []].map(
      (list) => new Set(list.map(({ name }) => name)),
    );
    const kept = earlier.tests.filter(({ name }) => !ranNames?.has(name) && (!isWhole || sparedNames?.has(name)));
    const file = tests[0]?.file ?? earlier.file;
    const recorded = (test: TestResult): RecordedTest => ({
      name: test.name,
      file: test.file === file ? undefined : test.file,
      ms: Math.round(test.ms ?? 0),
      status: test.status === 'running' ? 'failed' : test.status,
      standing: 'current',
      marks: setOf(test.trace?.marks),
      isOpaque: hasFault || isOpaque([test.trace, trace]) || undefined,
    });
    const withOwnFile = (test: RecordedTest): RecordedTest =>
      file === earlier.file ? test : { ...test, file: test.file ?? earlier.file };
    return {
      unit: earlier.unit,
      file,
      // A first start is the slowest, and a busy machine makes any slow.
      ms: Math.round(earlier.ms > 0 ? Math.min(ms, (ms + earlier.ms) / 2) : ms),
      standing: isWhole ? 'current' : earlier.standing,
      hasFault: hasFault || undefined,
      sparesByFile,
      marks: setOf(trace?.marks, kept.length > 0 ? earlier.marks : ''),
      tests: [...kept.map(withOwnFile), ...tests.map(recorded)],
    };
  };
  const units = withUnits(ledger, touched).units.flatMap((unit) =>
    touched.has(unit.unit) ? enter(unit) : isAll ? [] : unit,
  );
  const shared = setOf(results.shared, isAll ? '' : ledger.shared);
  // That a function is known, though no test entered it, shows that the recorder follows it.
  for (const mark of results.listed ?? []) positionOf(mark);
  return {
    marks: [...positions.keys()],
    shared,
    isComplete: isAll || ledger.isComplete,
    units,
  };
}

function isOpaque(traces: (Trace | undefined)[]): boolean {
  return traces.every((trace) => !trace) || traces.some((trace) => trace?.isOpaque);
}
