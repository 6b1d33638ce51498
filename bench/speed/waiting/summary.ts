// The tables over the measurements of one or more projects.

import { type Target, table, targetTable } from '../../trial/summary.ts';
import { median } from '../sampling.ts';
import type { Measurement, Step, StepKind } from './measurement.ts';

const MEDIAN_RATIO = { kept: 0.5, held: 0.5, revert: 1.5 };
const MAX_EXTRA_MS = 1000;
const MAX_REVERT_RATIO = 3;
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
  const expected = steps.filter(({ isAsExpected }) => isAsExpected).length;
  return [
    ...(['kept', 'held', 'revert'] as const).flatMap((kind) => {
      const measured = measurements.filter((one) => stepsOf(one, kind).length > 0);
      const ratio = median(measured.map((one) => ratioOf(one, kind)));
      const name = `${TITLES[kind]}, median over the projects: at most ${MEDIAN_RATIO[kind]} times`;
      return [{ name, measured: ratio.toFixed(2), isMet: ratio <= MEDIAN_RATIO[kind] }, ...worstOf(measured, kind)];
    }),
    { name: 'Every outcome as expected', measured: `${expected} of ${steps.length}`, isMet: expected === steps.length },
  ];
}

function worstOf(measurements: readonly Measurement[], kind: keyof typeof TITLES): Target[] {
  const figureOf = (one: Measurement): number =>
    kind === 'revert'
      ? ratioOf(one, kind)
      : median(stepsOf(one, kind).map(({ ms, handPickedMs }) => ms - handPickedMs));
  const [worst] = measurements.toSorted((a, b) => figureOf(b) - figureOf(a));
  if (!worst) return [];
  const [goal, measured, limit] =
    kind === 'revert'
      ? [`${MAX_REVERT_RATIO} times`, figureOf(worst).toFixed(2), MAX_REVERT_RATIO]
      : [`${MAX_EXTRA_MS / 1000} s longer`, seconds(figureOf(worst)), MAX_EXTRA_MS];
  const name = `${TITLES[kind]}, worst project: at most ${goal}`;
  return [{ name, measured: `${measured} (${worst.name})`, isMet: figureOf(worst) <= limit }];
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
