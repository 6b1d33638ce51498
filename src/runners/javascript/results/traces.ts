import { resolve } from 'node:path';
import { indexBy } from '../../../system/collections.ts';
import { relativePosix } from '../../../system/paths.ts';
import type { Run, Trace, UnitResult } from '../../runner.ts';
import type { Event } from './events.ts';

/** The run, with what each test file took and reached. A file runs as a whole, so its tests have no figures of their own. */
export function withTraces(run: Run, events: readonly Event[], root: string): Run {
  if (run.ended === 'unstarted') return run;
  const files = [...indexBy(events, fileOf)].map(([file, own]) => ({
    unit: relativePosix(root, file),
    // vitest ends all its files at once.
    ms: spanOf(own.filter(({ type }) => type !== 'end')),
    trace: traceOf(own),
  }));
  // Starting a worker shows in no file's events.
  const whole = spanOf(
    events.slice(
      Math.max(
        0,
        events.findIndex(({ type }) => type === 'search'),
      ),
    ),
  );
  const share = Math.max(0, whole - files.reduce((sum, { ms }) => sum + ms, 0)) / files.length;
  return {
    ...run,
    units: files.map((file): UnitResult => ({ ...file, ms: file.ms + share })),
    shared: events.flatMap((event) => (event.type === 'shared' ? event.marks : [])),
    listed: events.flatMap((event) => (event.type === 'trace' ? event.listed : [])),
  };
}

function fileOf(event: Event): string[] {
  const file = 'file' in event ? event.file : 'path' in event && event.path;
  return file ? [resolve(file)] : [];
}

function spanOf(events: readonly Event[]): number {
  return (events.at(-1)?.at ?? 0) - (events[0]?.at ?? 0);
}

/** A file may run in several projects, not all of which are recorded. */
function traceOf(events: readonly Event[]): Trace | undefined {
  const traces = events.filter((event) => event.type === 'trace');
  if (traces.length === 0) return undefined;
  const runs = events.filter(({ type }) => type === 'end').length;
  return {
    marks: traces.flatMap(({ marks }) => marks),
    isOpaque: traces.length !== runs || traces.some(({ isOpaque }) => isOpaque),
  };
}
