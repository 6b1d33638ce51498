// In which runs a selection is examined. A slow suite gets the chance to fail soon.

import type { Findings } from '../model/findings.ts';
import type { Results, Scope, Selection } from '../runners/runner.ts';
import type { Examinee } from './examinee.ts';
import { failuresOf } from './failures.ts';

export interface Wave {
  scope: Scope;
  stopsEarly: boolean;
  /** It has only the likeliest failures. */
  isAdvance?: boolean;
}

const SLOW_MS = 5000;
const MANY_UNITS = 8;

export function firstWave(examinee: Examinee, selection: Selection): Wave | undefined {
  if (selection.kind === 'none') return undefined;
  const stopsEarly = mayStopEarly(examinee);
  return isWorthAnAdvance(selection, examinee.known.slowestMs)
    ? { scope: { kind: 'units', units: selection.likely }, stopsEarly, isAdvance: true }
    : { scope: selection, stopsEarly };
}

/** Nothing, if what `last` found is the answer. */
export function nextWave(
  { known }: Examinee,
  selection: Selection,
  last: Wave,
  { findings, results }: { findings: Findings; results?: Results },
): Wave | undefined {
  if (selection.kind === 'none' || findings.broken.length > 0 || findings.obstacle?.kind === 'timeout')
    return undefined;
  const hadFailures = !!results && failuresOf(results).length > 0;
  if (last.isAdvance) return { scope: selection, stopsEarly: last.stopsEarly && !hadFailures };
  if (last.stopsEarly && hadFailures) return { scope: last.scope, stopsEarly: false };
  // A test that needs a spared one to run before it fails on the old bytes too, and must not pass for an old failure.
  const isThinned = last.scope.kind === 'units' && !!last.scope.spared?.length;
  const isNewlyExcused = findings.alreadyFailing.some((failure) => !known.standingOf(failure));
  return isThinned && isNewlyExcused && selection.kind === 'units'
    ? { scope: { kind: 'units', units: selection.units }, stopsEarly: false }
    : undefined;
}

/** Not if a failure is to be expected that convicts nobody: the run would stop there, and have to start again. */
function mayStopEarly({ known, namesAll, authorship, commandChanged }: Examinee): boolean {
  return known.slowestMs > SLOW_MS && !namesAll && !known.knowsFailures && !authorship.writesTests && !commandChanged;
}

/** A wave of its own costs one more start of the runner. Until a suite has been timed, its size must tell if it is slow. */
function isWorthAnAdvance(selection: Exclude<Selection, { kind: 'none' }>, slowestMs: number): boolean {
  if (selection.likely.length === 0) return false;
  if (selection.kind === 'all') return slowestMs > SLOW_MS;
  const { units, likely } = selection;
  return slowestMs === 0 ? units.length > MANY_UNITS : slowestMs > SLOW_MS && units.length > 2 * likely.length;
}
