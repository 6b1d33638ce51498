// What each test and package of a run took.

import type { UnitResult } from '../runner.ts';
import type { PackageLog, Transcript } from './events.ts';
import { type Project, unitOfPackage } from './project.ts';
import { topOf } from './source-text.ts';

/** Go gives times in steps of 10 ms, and most tests take less. */
const LEAST_MS = 1;

/** By top-level test. Go leaves parallel subtests out of their parent's time. */
export function testTimes({ tests }: PackageLog): Map<string, number> {
  const times = new Map<string, number>();
  for (const [name, { ms }] of tests) times.set(topOf(name), Math.max(ms, times.get(topOf(name)) ?? LEAST_MS));
  return times;
}

/** Go does not say how long each build took, so the packages share what their test programs leave of `totalMs`. */
export function unitTimes(project: Project, { packages }: Transcript, totalMs: number): UnitResult[] {
  const logs = [...packages.values()].filter(({ state }) => state !== 'running' && state !== 'unbuilt');
  const tested = logs.filter(({ state }) => state !== 'testless');
  const buildMs = Math.max(0, totalMs - Math.max(0, ...logs.map(({ ms = 0 }) => ms))) / Math.max(1, tested.length);
  return logs.map((log) => {
    const inTests = [...testTimes(log).values()].reduce((sum, ms) => sum + ms, 0);
    const ms = tested.includes(log) ? buildMs + Math.max(0, (log.ms ?? 0) - inTests) : 0;
    return { unit: unitOfPackage(project, log.name), ms };
  });
}
