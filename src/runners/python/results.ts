import { join } from 'node:path';
import { keyOf } from '../../model/failures.ts';
import { type Fault, type Results, type TestResult, WHOLE_SUITE } from '../runner.ts';
import type { Event, EventOf, Failure } from './events.ts';

/** One result per test and one fault per unit. A test that started and gave no result is `running`. */
export function resultsOf(events: readonly Event[], root: string): Results {
  const starts = new Map<string, EventOf<'start'>>();
  const tests = new Map<string, TestResult>();
  const faults = new Map<string, Fault>();
  for (const event of events) {
    if (event.event === 'fault' && !faults.has(event.unit)) faults.set(event.unit, faultOf(event, root));
    if (event.event !== 'start' && event.event !== 'result') continue;
    const key = keyOf(event);
    if (event.event === 'start') starts.set(key, event);
    const start = starts.get(key);
    // A test that runs twice has failed if it failed once.
    if (start && tests.get(key)?.status !== 'failed') tests.set(key, testOf(start, event));
  }
  return { tests: [...tests.values()], faults: [...faults.values()] };
}

export function failUnfinished({ tests, faults }: Results, message: string): Results {
  const settle = (test: TestResult): TestResult =>
    test.status === 'running' ? { ...test, status: 'failed', message } : test;
  return { tests: tests.map(settle), faults };
}

/** A unit keeps its first fault. */
export function combine(first: Results, second: Results): Results {
  const faults = second.faults.filter(({ unit }) => !first.faults.some((known) => known.unit === unit));
  return { tests: first.tests.concat(second.tests), faults: first.faults.concat(faults) };
}

function testOf(start: EventOf<'start'>, latest: EventOf<'start' | 'result'>): TestResult {
  const test = { unit: start.unit, name: start.name, file: start.file, line: start.line ?? undefined };
  if (latest.event === 'start') return { ...test, status: 'running' };
  return { ...test, status: latest.status, ...(latest.failure && explain(latest.failure, start)) };
}

function explain({ message, frames }: Failure, start: EventOf<'start'>): Partial<TestResult> {
  const own = frames.find((frame) => frame.file === start.file && frame.function === start.function);
  const deepest = frames.at(-1);
  return {
    message,
    ...(own && { line: own.line }),
    ...(deepest && deepest !== own && { origin: { file: deepest.file, line: deepest.line } }),
  };
}

function faultOf({ unit, failure: { message, frames } }: EventOf<'fault'>, root: string): Fault {
  const places = frames.slice(-1).map(({ file, line }) => ({ file, line }));
  return { unit, ...(unit !== WHOLE_SUITE && { file: join(root, unit) }), message, places };
}
