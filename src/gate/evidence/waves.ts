// Splits a selection into runs, or waves. A slow suite gets the chance to fail soon.

import { failuresOf, keyOf } from '../../model/failures.ts';
import type { Findings } from '../../model/findings.ts';
import type { Results, Scope, Selection, Thinning } from '../../runners/runner.ts';
import type { SuiteUnderTest } from './suite-under-test.ts';

export interface Wave {
  /** `likely` has only the likeliest failures, `sparing` lacks the spared tests, and `no-coverage` is a full run that records none. */
  kind: 'likely' | 'sparing' | 'full' | 'no-coverage';
  scope: Scope;
  stopsEarly: boolean;
}

interface WaveResult {
  findings: Findings;
  results?: Results;
}

const SLOW_MS = 5000;
const MANY_UNITS = 8;

export function firstWave(subject: SuiteUnderTest, selection: Selection): Wave | undefined {
  if (selection.kind === 'none') return undefined;
  const stopsEarly = mayStopEarly(subject);
  if (selection.kind === 'units' && selection.thinned && subject.memory.mayRecordCoverage) {
    const { units, spared } = selection.thinned;
    return { kind: 'sparing', scope: { kind: 'units', units, spared, withCoverage: true }, stopsEarly };
  }
  return isWorthOwnWave(selection, subject.memory.slowestMs)
    ? { kind: 'likely', scope: { kind: 'units', units: selection.likely }, stopsEarly }
    : { kind: 'full', scope: selection, stopsEarly };
}

/** Nothing, if what `last` found is the answer. */
export function nextWave(
  subject: SuiteUnderTest,
  selection: Selection,
  last: Wave,
  outcome: WaveResult,
): Wave | undefined {
  const { findings, results } = outcome;
  if (selection.kind === 'none' || findings.broken.length + findings.unfinished.length > 0) return undefined;
  const scope: Scope = selection.kind === 'all' ? selection : { kind: 'units', units: selection.units };
  const plain: Wave = { kind: 'no-coverage', scope, stopsEarly: false };
  if (findings.obstacle?.kind === 'timeout') return mayBlameCoverage(subject, last) ? plain : undefined;
  const hadFailures = !!results && failuresOf(results).length > 0;
  const full: Wave = { kind: 'full', scope: selection, stopsEarly: last.stopsEarly && !hadFailures };
  if (last.kind === 'likely') return full;
  if (last.stopsEarly && hadFailures) return { ...last, stopsEarly: false };
  // The tests behind a crash had no run, and recording coverage may have been its cause.
  if (last.kind !== 'no-coverage' && findings.flaky.some(({ kind }) => kind === 'build')) return plain;
  const thinning = last.kind === 'sparing' && selection.kind === 'units' && selection.thinned;
  return thinning && (results?.reachesSpared || missesSpared(subject, thinning, outcome)) ? full : undefined;
}

/** Whether a run with coverage spent a budget that the suite used to keep. */
function mayBlameCoverage({ memory, budgetMs }: SuiteUnderTest, { scope }: Wave): boolean {
  return scope.kind === 'units' && !!scope.withCoverage && memory.mayRecordCoverage && memory.slowestMs < budgetMs;
}

/** A test that needs a spared one to run before it skips itself, or fails on the old bytes too. */
function missesSpared({ memory }: SuiteUnderTest, { passed }: Thinning, { findings, results }: WaveResult): boolean {
  const skipped = new Set(results?.tests.filter(({ status }) => status === 'skipped').map(keyOf));
  return passed.some((test) => skipped.has(keyOf(test))) || findings.alreadyFailing.some((one) => !memory.hasSeen(one));
}

/** Not if a failure is to be expected that causes no revert: the run would stop there, and have to start again. */
function mayStopEarly({ memory, needsAllFailures, testEdits, commandChanged }: SuiteUnderTest): boolean {
  return (
    memory.slowestMs > SLOW_MS &&
    !needsAllFailures &&
    !memory.knowsFailures &&
    !testEdits.writesTests &&
    !commandChanged
  );
}

/** A wave of its own costs one more start of the runner. Until a suite has been timed, its size must tell if it is slow. */
function isWorthOwnWave(selection: Exclude<Selection, { kind: 'none' }>, slowestMs: number): boolean {
  if (selection.likely.length === 0) return false;
  if (selection.kind === 'all') return slowestMs > SLOW_MS;
  const { units, likely } = selection;
  return slowestMs === 0 ? units.length > MANY_UNITS : slowestMs > SLOW_MS && units.length > 2 * likely.length;
}
