// Splits a selection into runs, or waves. A slow suite gets the chance to fail soon.

import { failuresOf, keyOf } from '../model/failures.ts';
import type { Findings } from '../model/findings.ts';
import type { SuiteMemory } from '../results/suite-memory.ts';
import type { Results, Scope, Selection } from '../runners/runner.ts';
import type { Schedule } from './schedule.ts';

export interface Wave {
  /** `likely` has only the likeliest failures, `part` is the schedule's, and `full` is the whole selection. */
  kind: 'likely' | 'part' | 'full';
  scope: Scope;
  stopsEarly: boolean;
  records: boolean;
  /** It follows a crash that did not happen again. */
  isRetry?: boolean;
}

/** What the waves depend on, of the suite that is tested. */
interface Subject {
  memory: SuiteMemory;
  testEdits: { writesTests: boolean };
  records: boolean;
  commandChanged: boolean;
  needsAllFailures: boolean;
  budgetMs: number;
}

interface WaveResult {
  findings: Findings;
  results?: Results;
  /** A part has turned out not to be enough, and the agent can wait for the rest. */
  needsRest?: boolean;
}

const SLOW_MS = 5000;
const MANY_UNITS = 8;

export function firstWave(subject: Subject, { selection, part }: Schedule): Wave | undefined {
  if (selection.kind === 'none') return undefined;
  const options = { stopsEarly: mayStopEarly(subject), records: subject.records };
  if (part) return { kind: 'part', scope: part, ...options };
  return isWorthOwnWave(selection, subject.memory.profile.slowestMs)
    ? { kind: 'likely', scope: { kind: 'units', units: selection.likely }, ...options }
    : { kind: 'full', scope: selection, ...options };
}

/** Nothing, if what `last` found is the answer. */
export function nextWave(
  subject: Subject,
  { selection }: Schedule,
  last: Wave,
  { findings, results, needsRest }: WaveResult,
): Wave | undefined {
  if (selection.kind === 'none' || findings.broken.length + findings.unfinished.length > 0) return undefined;
  const again: Wave = last.kind === 'likely' ? { ...last, kind: 'full', scope: selection } : last;
  const plain: Wave = { ...again, stopsEarly: false, records: false };
  if (findings.obstacle?.kind === 'timeout') return mayBlameCoverage(subject, last) ? plain : undefined;
  const hadFailures = !!results && failuresOf(results).length > 0;
  const full: Wave = { ...last, kind: 'full', scope: selection, stopsEarly: last.stopsEarly && !hadFailures };
  if (last.kind === 'likely' || needsRest) return full;
  if (last.stopsEarly && hadFailures) return { ...last, stopsEarly: false };
  // The tests behind a crash had no run, and recording coverage may have been its cause.
  return !last.isRetry && findings.flaky.some(({ kind }) => kind === 'build') ? { ...plain, isRetry: true } : undefined;
}

/**
 * Whether the spared tests turn out to matter. One that needs a spared one to run before it skips itself, or fails on
 * the old bytes too.
 */
export function missesSpared(
  { memory }: Subject,
  { passed = [] }: Schedule,
  { findings, results }: Required<Omit<WaveResult, 'needsRest'>>,
): boolean {
  const skipped = new Set(results.tests.filter(({ status }) => status === 'skipped').map(keyOf));
  const failsAnew = findings.alreadyFailing.some((one) => !memory.hasSeen(one));
  return passed.some((test) => skipped.has(keyOf(test))) || failsAnew;
}

/** Whether a run with coverage spent a budget that the suite used to keep. */
function mayBlameCoverage({ memory, budgetMs }: Subject, { records }: Wave): boolean {
  return records && memory.profile.slowestMs > 0 && memory.profile.slowestMs < budgetMs;
}

/** Not if a failure is to be expected that causes no revert: the run would stop there, and have to start again. */
function mayStopEarly({ memory, needsAllFailures, testEdits, commandChanged }: Subject): boolean {
  return (
    memory.profile.slowestMs > SLOW_MS &&
    !needsAllFailures &&
    memory.red.length === 0 &&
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
