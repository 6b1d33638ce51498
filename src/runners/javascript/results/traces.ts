import { resolve } from 'node:path';
import { indexBy } from '../../../system/collections.ts';
import { relativePosix } from '../../../system/paths.ts';
import type { Run, TestResult, Trace, UnitResult } from '../../runner.ts';
import type { Event } from './events.ts';

type TraceEvent = Extract<Event, { type: 'trace' }>;

/** The run, with what each test file took and reached. Its tests have figures of their own if the tool can spare them. */
export function withTraces(run: Run, events: readonly Event[], root: string): Run {
  if (run.ended === 'unstarted') return run;
  const traces = events.filter((event) => event.type === 'trace');
  const ofAll = traces.filter(({ path }) => !path);
  const tests = withOwnTraces(run.tests, traces);
  const testsOf = indexBy(tests, ({ file }) => (file ? [file] : []));
  const files = [...indexBy(events, fileOf)].map(([file, own]) => ({
    unit: relativePosix(root, file),
    // vitest ends all its files at once.
    ms: Math.max(0, spanOf(own.filter(({ type }) => type !== 'end')) - timeOf(testsOf.get(file) ?? [])),
    trace: traceOf(own, ofAll),
  }));
  // Starting a worker shows in no file's events.
  const search = events.findIndex(({ type }) => type === 'search');
  const share = Math.max(0, spanOf(events.slice(Math.max(0, search))) - timeOf([...files, ...tests])) / files.length;
  return {
    ...run,
    tests,
    units: files.map((file): UnitResult => ({ ...file, ms: file.ms + share })),
    shared: ofAll.flatMap(({ marks }) => marks),
    listed: traces.flatMap(({ listed }) => listed),
  };
}

/** A subtest is a part of the test around it. If it fails, that test has no result, and the subtest has its trace. */
function withOwnTraces(tests: readonly TestResult[], traces: readonly TraceEvent[]): TestResult[] {
  const byTest = indexBy(traces, ({ path = '', tests = [] }) => tests.map((name) => `${resolve(path)}\n${name}`));
  const timed = new Set(tests.flatMap(({ file, name, ms }) => (ms === undefined ? [] : `${file}\n${name}`)));
  return tests.map((test) => {
    const keys = test.name
      .split(' > ')
      .map((_, index, names) => `${test.file}\n${names.slice(0, index + 1).join(' > ')}`);
    const own = keys.flatMap((key) => byTest.get(key) ?? []);
    const isSubtest = keys.slice(0, -1).some((key) => timed.has(key));
    return { ...test, ...(isSubtest && { ms: 0, isPart: true }), ...(own.length > 0 && { trace: joined(own) }) };
  });
}

function fileOf(event: Event): string[] {
  const file = 'file' in event ? event.file : 'path' in event && event.path;
  return file ? [resolve(file)] : [];
}

function spanOf(events: readonly Event[]): number {
  return (events.at(-1)?.at ?? 0) - (events[0]?.at ?? 0);
}

function timeOf(parts: readonly { ms?: number }[]): number {
  return parts.reduce((sum, { ms = 0 }) => sum + ms, 0);
}

/** A file may run in several projects, not all of which are recorded. */
function traceOf(events: readonly Event[], ofAll: readonly TraceEvent[]): Trace | undefined {
  const traces = events.filter((event) => event.type === 'trace');
  if (traces.length === 0) return undefined;
  const runs = events.filter(({ type }) => type === 'end').length;
  const isWhole = runs > 0 && traces.filter(({ endsFile }) => endsFile).length >= runs;
  const { marks, isOpaque } = joined(traces.filter(({ tests }) => !tests));
  return { marks, isOpaque: !isWhole || isOpaque || ofAll.some((trace) => trace.isOpaque) };
}

function joined(traces: readonly TraceEvent[]): Trace {
  return { marks: traces.flatMap(({ marks }) => marks), isOpaque: traces.some(({ isOpaque }) => isOpaque) };
}
