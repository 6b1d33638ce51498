import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { keyOf } from '../../model/failures.ts';
import { indexBy } from '../../system/collections.ts';
import { digest } from '../../system/digest.ts';
import { probePath } from '../../system/installation.ts';
import type { Job, Recorder, Results, Trace, UnitResult } from '../runner.ts';
import { dropMirroredBytecode } from './bytecode.ts';
import type { Event } from './events.ts';
import { isPython } from './graph.ts';
import { digestsOf } from './module-digests.ts';

/** The probe's clock moves in steps of 10 ms, and most tests take less. */
const LEAST_MS = 1;
/** Less than this is mostly compiling, which a later run does not repeat. */
const SLOW_COLLECTION_MS = 500;

export const recorder: Recorder = {
  digestsOf: (path, text) => (isPython({ path }) ? digestsOf(text) : undefined),
  isolatesUnits: false,
};

/** A folder with no stale bytecode, nor any that another release has marked in its own way. */
export function markedBytecode({ cache }: Job): string {
  const folder = join(cache, `marked-${digest(readFileSync(probePath('keepgreen_marks.py'))).slice(0, 8)}`);
  dropMirroredBytecode(folder);
  return folder;
}

/** The results, with what the probe saw each test take, reach and call. */
export function withTraces<T extends Results>(results: T, events: readonly Event[]): T {
  const [starts, times, traces] = [new Map<string, number>(), new Map<string, number>(), new Map<string, Trace>()];
  for (const event of events) {
    if (event.event === 'start') starts.set(keyOf(event), event.at);
    if (event.event === 'result') times.set(keyOf(event), event.at - (starts.get(keyOf(event)) ?? event.at));
    // Two tests of one name cannot be told apart.
    if (event.event === 'trace')
      traces.set(keyOf(event), { marks: event.functions, isOpaque: event.opaque || traces.has(keyOf(event)) });
  }
  const observed = indexBy(
    events.filter((event) => event.event === 'calls'),
    (event) => [keyOf(event)],
  );
  return {
    ...results,
    tests: results.tests.map((test) => ({
      ...test,
      ms: Math.max(LEAST_MS, 1000 * (times.get(keyOf(test)) ?? 0)),
      trace: traces.get(keyOf(test)),
      calls: observed.get(keyOf(test))?.flatMap(({ calls }) => calls),
    })),
    units: collectionTimes(events),
    shared: events.flatMap((event) => (event.event === 'shared' ? event.functions : [])),
  };
}

/** A file may make thousands of cases, or import much, before its first quick test. */
function collectionTimes(events: readonly Event[]): UnitResult[] {
  const collections = events.filter((event) => event.event === 'collected');
  return [...indexBy(collections, ({ unit }) => [unit])].map(([unit, own]) => {
    const ms = 1000 * own.reduce((sum, { at, since }) => sum + at - since, 0);
    return { unit, ms: ms < SLOW_COLLECTION_MS ? 0 : ms };
  });
}
