// The tables over the measurements of one or more projects.

import { type Target, table, targetTable } from '../../trial/summary.ts';
import { median } from '../sampling.ts';
import type { Measurement, Step, StepKind } from './measurement.ts';

const MEDIAN_RATIO = { kept: 0.5, held: 0.5, revert: 1.5 };
const WORST_RATIO = { kept: 1.5, held: 1.5, revert: 3 };
/** A kept edit or a held step may be this much longer, whatever its ratio. */
const SPARE_MS = 300;
const NAMING = ['reverted', 'flagged', 'held'];
const TITLES = { kept: 'A kept edit', held: 'A held step', revert: 'A revert' };
const HEAD = [
  'project',
  'whole suite, recorded',
  'hand-picked',
  'kept edit',
  'of those, SO FAR',
  'held step',
  'revert',
  'first edit, cold',
  'warm memory',
];

export function summarise(measurements: readonly Measurement[]): string {
  const rows = measurements.map((one) => [
    one.name,
    seconds(one.wholeSuiteMs),
    seconds(median(one.steps.filter(({ kind }) => kind === 'kept').map(({ handPickedMs }) => handPickedMs))),
    cell(one, 'kept'),
    stepsOf(one, 'kept').filter(({ outcome }) => outcome === 'so far').length,
    ...(['held', 'revert', 'cold'] as const).map((kind) => cell(one, kind)),
    `${one.megabytes.toFixed(0)} MB`,
  ]);
  return [
    table('Waits: median (times the hand-picked command)', HEAD, rows),
    targetTable(targetsOf(measurements)),
  ].join('\n\n');
}

export function targetsOf(measurements: readonly Measurement[]): Target[] {
  const steps = measurements.flatMap((one) => one.steps);
  const [worstNaming = []] = measurements
    .map((one) => namedFaultsOf(one.steps))
    .sort((a, b) => shareOf(a) - shareOf(b));
  const expected = steps.filter(({ isAsExpected }) => isAsExpected).length;
  return [
    ...(['kept', 'held', 'revert'] as const).flatMap((kind) => {
      const measured = measurements.filter((one) => stepsOf(one, kind).length > 0);
      const ratio = median(measured.map((one) => ratioOf(one, kind)));
      const name = `${TITLES[kind]}, median over the projects: at most ${MEDIAN_RATIO[kind]} times`;
      return [{ name, measured: ratio.toFixed(2), isMet: ratio <= MEDIAN_RATIO[kind] }, ...worstOf(measured, kind)];
    }),
    shareTarget('Kept edits with a final answer at once', 0.8, finalAnswersOf(steps)),
    shareTarget('Faults named at once', 0.97, namedFaultsOf(steps)),
    shareTarget('Faults named at once, worst project', 0.9, worstNaming),
    { name: 'Every outcome as expected', measured: `${expected} of ${steps.length}`, isMet: expected === steps.length },
  ];
}

function worstOf(measurements: readonly Measurement[], kind: keyof typeof TITLES): Target[] {
  const extraMsOf = (one: Measurement): number =>
    median(stepsOf(one, kind).map(({ ms, handPickedMs }) => ms - handPickedMs));
  const misses = (one: Measurement): boolean =>
    ratioOf(one, kind) > WORST_RATIO[kind] && (kind === 'revert' || extraMsOf(one) > SPARE_MS);
  const [worst] = measurements.toSorted((a, b) => +misses(b) - +misses(a) || ratioOf(b, kind) - ratioOf(a, kind));
  if (!worst) return [];
  const goal = `${WORST_RATIO[kind]} times${kind === 'revert' ? '' : `, or ${SPARE_MS / 1000} s longer`}`;
  const measured = `${ratioOf(worst, kind).toFixed(2)}, ${seconds(extraMsOf(worst))} longer (${worst.name})`;
  return [{ name: `${TITLES[kind]}, worst project: at most ${goal}`, measured, isMet: !misses(worst) }];
}

function finalAnswersOf(steps: readonly Step[]): boolean[] {
  return steps.filter(({ kind }) => kind === 'kept').map(({ outcome }) => outcome === 'ok' || outcome === 'kept');
}

function namedFaultsOf(steps: readonly Step[]): boolean[] {
  return steps.filter(({ kind }) => kind === 'revert').map(({ outcome }) => NAMING.includes(outcome));
}

function shareTarget(name: string, least: number, hits: readonly boolean[]): Target {
  const measured = `${hits.filter(Boolean).length} of ${hits.length}`;
  return { name: `${name}: at least ${Math.round(100 * least)}%`, measured, isMet: shareOf(hits) >= least };
}

function shareOf(hits: readonly boolean[]): number {
  return hits.filter(Boolean).length / hits.length;
}

function cell(measurement: Measurement, kind: StepKind): string {
  const times = stepsOf(measurement, kind).map(({ ms }) => ms);
  return times.length > 0 ? `${seconds(median(times))} (${ratioOf(measurement, kind).toFixed(2)})` : '-';
}

/** Each step is divided by the hand-picked command of its own function. */
function ratioOf(measurement: Measurement, kind: StepKind): number {
  return median(stepsOf(measurement, kind).map(({ ms, handPickedMs }) => ms / handPickedMs));
}

/** The time of a wrong outcome says nothing. */
function stepsOf({ steps }: Measurement, kind: StepKind): Step[] {
  return steps.filter((step) => step.kind === kind && step.isAsExpected);
}

function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(2)} s`;
}
