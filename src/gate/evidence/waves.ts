// Splits a selection into runs, or waves. A slow suite gets the chance to fail soon.

import { failuresOf, keyOf } from '../../model/failures.ts';
import type { Findings } from '../../model/findings.ts';
import type { Results, Scope, Selection, Thinning } from '../../runners/runner.ts';
import type { SuiteRunner } from './suite-runner.ts';

export interface Wave {
  /** `likely` has only the likeliest failures, `sparing` lacks the spared tests, and `unrecorded` records nothing. */
  kind: 'likely' | 'sparing' | 'full' | 'unrecorded';
  scope: Scope;
  stopsEarly: boolean;
}

interface WaveResult {
  findings: Findings;
  results?: Results;
}

const SLOW_MS = 5000;
const MANY_UNITS = 8;

export function firstWave(runner: SuiteRunner, selection: Selection): Wave | undefined {
  if (selection.kind === 'none') return undefined;
  const stopsEarly = mayStopEarly(runner);
  if (selection.kind === 'units' && selection.thinned && runner.memory.mayRecordCoverage) {
    const { units, spared } = selection.thinned;
    return { kind: 'sparing', scope: { kind: 'units', units, spared, isRecorded: true }, stopsEarly };
  }
  return isWorthOwnWave(selection, runner.memory.slowestMs)
    ? { kind: 'likely', scope: { kind: 'units', units: selection.likely }, stopsEarly }
    : { kind: 'full', scope: selection, stopsEarly };
}

/** Nothing, if what `last` found is the answer. */
export function nextWave(runner: SuiteRunner, selection: Selection, last: Wave, outcome: WaveResult): Wave | undefined {
  const { findings, results } = outcome;
  if (selection.kind === 'none' || findings.broken.length + findings.unfinished.length > 0) return undefined;
  const scope: Scope = selection.kind === 'all' ? selection : { kind: 'units', units: selection.units };
  const plain: Wave = { kind: 'unrecorded', scope, stopsEarly: false };
  if (findings.obstacle?.kind === 'timeout') return mayBlameRecording(runner, last) ? plain : undefined;
  const hadFailures = !!results && failuresOf(results).length > 0;
  const full: Wave = { kind: 'full', scope: selection, stopsEarly: last.stopsEarly && !hadFailures };
  if (last.kind === 'likely') return full;
  if (last.stopsEarly && hadFailures) return { ...last, stopsEarly: false };
  // The tests behind a crash had no run, and recording may have been its cause.
  if (last.kind !== 'unrecorded' && findings.flaky.some(({ kind }) => kind === 'build')) return plain;
  const thinning = last.kind === 'sparing' && selection.kind === 'units' && selection.thinned;
  return thinning && (results?.reachesSpared || missesSpared(runner, thinning, outcome)) ? full : undefined;
}

/** Whether a recorded run spent a budget that the suite used to keep. */
function mayBlameRecording({ memory, budgetMs }: SuiteRunner, { scope }: Wave): boolean {
  return scope.kind === 'units' && !!scope.isRecorded && memory.mayRecordCoverage && memory.slowestMs < budgetMs;
}

/** A test that needs a spared one to run before it skips itself, or fails on the old bytes too. */
function missesSpared({ memory }: SuiteRunner, { passed }: Thinning, { findings, results }: WaveResult): boolean {
  const skipped = new Set(results?.tests.filter(({ status }) => status === 'skipped').map(keyOf));
  return passed.some((test) => skipped.has(keyOf(test))) || findings.alreadyFailing.some((one) => !memory.hasSeen(one));
}

/** Not if a failure is to be expected that causes no revert: the run would stop there, and have to start again. */
function mayStopEarly({ memory, needsAllFailures, testEdits, commandChanged }: SuiteRunner): boolean {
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
