// Runs in the process of one test file.

import { AsyncResource } from 'node:async_hooks';
import { inspect } from 'node:util';
import { describeThrown, record } from '../instrumentation/channel.ts';
import type { Thrown } from '../results/events.ts';

interface Report {
  type: string;
  data: {
    name: string;
    nesting: number;
    line?: number;
    message?: string;
    skip?: unknown;
    todo?: unknown;
    details?: { type?: string; error?: Failure };
  };
}

interface Failure extends Error {
  failureType?: string;
}

/** Node's own object for a test. */
interface Running {
  name?: string;
  parent?: Running | null;
}

const STRAY_ERROR = /^Error: .* generated asynchronous activity .*? created the error "(.*)" and /s;
const file = process.argv[1] ?? '';
const uncaught: unknown[] = [];

// A test that forks would pass this reporter on.
process.execArgv = process.execArgv.filter((flag) => !flag.includes(import.meta.url));
process.on('uncaughtExceptionMonitor', (error) => uncaught.push(error));
announceStarts();

export default async function* report(source: AsyncIterable<Report>): AsyncGenerator<string> {
  const path: string[] = [];
  /** Tests that their suite cancelled. Its own failure, which comes later, has the reason. */
  let cancelled: { names: string[]; line?: number }[] = [];

  for await (const { type, data } of source) {
    if (type === 'test:start') path.splice(data.nesting, path.length, data.name);
    if (type === 'test:diagnostic') yield* reportStrayError(data.message ?? '');
    if (type !== 'test:pass' && type !== 'test:fail') continue;

    const test = { names: [...path.slice(0, data.nesting), data.name], line: data.line };
    const isSuite = data.details?.type === 'suite';
    const isSkipped = Boolean(data.skip || data.todo) || data.skip === '' || data.todo === '';
    const failure = isSkipped ? undefined : data.details?.error;
    if (failure?.failureType === 'cancelledByParent' && data.nesting > 0) {
      if (!isSuite) cancelled.push(test);
    } else if (failure) {
      const error = describe(failure);
      const isOwn = failure.failureType !== 'subtestsFailed';
      const victims = [...cancelled, ...(isOwn && !isSuite ? [test] : [])];
      for (const victim of victims) record({ type: 'test', file, ...victim, status: 'failed', error });
      if (isOwn && victims.length === 0) record({ type: 'fault', file, error });
      if (isOwn) yield `FAIL ${test.names.join(' > ')}\n${inspect(failure.cause ?? failure)}\n`;
      cancelled = [];
    } else if (!isSuite) {
      record({ type: 'test', file, ...test, status: isSkipped ? 'skipped' : 'passed' });
    }
  }
  record({ type: 'end', file });
}

function describe(failure: Failure): Thrown {
  return describeThrown(typeof failure.cause === 'object' && failure.cause ? failure.cause : failure);
}

function* reportStrayError(diagnostic: string): Generator<string> {
  const text = STRAY_ERROR.exec(diagnostic)?.[1];
  if (text === undefined) return;
  const thrown = uncaught.find((error) => String(error) === text) ?? { message: text };
  record({ type: 'fault', file, error: describeThrown(thrown) });
  yield `${diagnostic}\n`;
}

/** Reports arrive through a stream, which a test that never yields holds up. Node enters each test through here. */
function announceStarts(): void {
  const enter = AsyncResource.prototype.runInAsyncScope;
  const names = (test: Running): string[] => (test.parent ? [...names(test.parent), test.name ?? ''] : []);
  AsyncResource.prototype.runInAsyncScope = function (this: AsyncResource & Running, ...args: unknown[]) {
    if (this.constructor.name === 'Test' && this.parent) record({ type: 'start', file, names: names(this) });
    return Reflect.apply(enter, this, args);
  };
}
