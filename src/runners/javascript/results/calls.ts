import { resolve } from 'node:path';
import { indexBy } from '../../../system/collections.ts';
import type { TestResult } from '../../runner.ts';
import type { Event } from './events.ts';

/** The tests, each with the calls that were observed in it. */
export function withCalls(tests: readonly TestResult[], events: readonly Event[]): TestResult[] {
  const observed = events.filter((event) => event.type === 'call');
  const byTest = indexBy(observed, ({ path, test }) => [`${resolve(path)}\n${test}`]);
  return tests.map((test) => {
    const own = byTest.get(`${test.file}\n${test.name}`);
    return own ? { ...test, calls: own.map(({ call }) => call) } : test;
  });
}
