// What each test and target took. A stable libtest prints no times, so they come from when its lines arrived.

import { availableParallelism } from 'node:os';
import type { UnitResult } from '../runner.ts';
import type { Libtest } from './libtest.ts';
import type { TestProgram, Transcript } from './transcript.ts';

/** For a target that needed no build in this run, and will after a change. */
const USUAL_BUILD_MS = 300;

/** Tests start in the order of their names, each as soon as one of the `threads` is free. */
export function testTimes(
  { beganAt, endedAt }: Pick<Libtest, 'beganAt' | 'endedAt'>,
  threads: number,
): Map<string, number> {
  const ends = [...endedAt.values()];
  const byName = [...endedAt].sort(([a], [b]) => (a < b ? -1 : 1));
  return new Map(byName.map(([name, end], index) => [name, Math.max(0, end - (ends[index - threads] ?? beganAt))]));
}

/** None for doctests, which cannot be left out one by one. */
export function timesIn({ target, harness }: TestProgram): Map<string, number> {
  return target.kind === 'doc' ? new Map() : testTimes(harness, availableParallelism());
}

/** Targets are built side by side, so they share the time before the first one ran. */
export function unitTimes({ programs, artifacts, startedAt }: Transcript): UnitResult[] {
  const built = new Set(artifacts.flatMap(({ unit, isFresh }) => (isFresh ? [] : (unit ?? []))));
  const shareMs = ((programs[0]?.startedAt ?? startedAt) - startedAt) / Math.max(1, built.size);
  return programs.map(({ target: { unit, kind }, ...program }) => {
    if (kind === 'doc') return { unit, ms: program.endedAt - program.startedAt };
    const toStartMs = Math.max(0, program.harness.beganAt - program.startedAt);
    return { unit, ms: toStartMs + (built.has(unit) ? shareMs : USUAL_BUILD_MS) };
  });
}
