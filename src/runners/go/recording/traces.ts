// Reads the probe's log. A line is `+span` or `-span`, and then the positions that were entered since the line before.

import type { Trace } from '../../runner.ts';
import { type Entry, MAIN } from './marking.ts';

/** The marked files of a run, by id. */
export type MarkedFiles = ReadonlyMap<string, { path: string; entries: readonly Entry[] }>;

export interface TestTrace extends Trace {
  countsAllocations: boolean;
}

export interface PackageTraces {
  /** What ran outside any test. */
  unit: TestTrace;
  /** By top-level test. */
  tests: Map<string, TestTrace>;
}

export function readTraces(log: string, files: MarkedFiles): PackageTraces {
  const entered = new Map<string, Set<string>>([[MAIN, new Set()]]);
  /** How often each span is open: one test may call another. */
  const open = new Map<string, number>();
  for (const line of log.split('\n').filter(Boolean)) {
    const [event = '', ...positions] = line.split(' ');
    // The probe cannot tell tests that run side by side apart, so each gets what any enters.
    const owners = [...open.keys()].filter((span) => span !== MAIN);
    for (const owner of owners.length > 0 ? owners : [MAIN])
      for (const position of positions) entered.get(owner)?.add(position);
    const span = event.slice(1);
    const depth = (open.get(span) ?? 0) + (event.startsWith('+') ? 1 : -1);
    if (depth > 0) open.set(span, depth);
    else open.delete(span);
    if (!entered.has(span)) entered.set(span, new Set());
  }
  const traceOf = (span: string, isCutOff: boolean): TestTrace => {
    const found = [...(entered.get(span) ?? [])].map((position) => {
      const [id = '', index] = position.split(':');
      const file = files.get(id);
      return { path: file?.path, entry: file?.entries[Number(index)] };
    });
    return {
      marks: found.flatMap(({ path, entry }) => (entry ? `${path} ${entry.name}` : [])),
      isOpaque: isCutOff || found.some(({ entry }) => entry?.isOpaque ?? true),
      countsAllocations: found.some(({ entry }) => entry?.countsAllocations),
    };
  };
  const tests = [...entered.keys()].filter((span) => span !== MAIN);
  return {
    unit: traceOf(MAIN, open.has(MAIN)),
    tests: new Map(tests.map((name) => [name, traceOf(name, open.has(name))])),
  };
}
