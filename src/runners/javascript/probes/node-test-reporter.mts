// Runs in the process of one test file, or in the one process that all files share.

import { AsyncResource, executionAsyncResource } from 'node:async_hooks';
import { subscribe } from 'node:diagnostics_channel';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inspect } from 'node:util';
import { describeThrown, excuseExitCode, giveUp, isAskedToEnd, record } from '../instrumentation/channel.ts';
import type { Thrown } from '../results/events.ts';

interface Report {
  type: string;
  data: {
    name: string;
    nesting: number;
    file?: string;
    line?: number;
    message?: string;
    skip?: unknown;
    todo?: unknown;
    details?: { type?: string; duration_ms?: number; error?: Failure };
  };
}

interface Failure extends Error {
  failureType?: string;
}

/** Node's own object for a test. */
interface Running {
  name?: string;
  loc?: { file?: string };
  parent?: Running | null;
  /** Its body. */
  fn?: () => void;
  run(this: Running, ...args: unknown[]): unknown;
}

const STRAY_ERROR = /^Error: .* generated asynchronous activity .*? created the error "(.*)" and /s;
/** Undefined in a shared process, where each test names its file. */
const ownFile = process.execArgv.includes('--test') ? undefined : process.argv[1];
const uncaught: unknown[] = [];
let passesOver = false;

// A test that forks would pass this reporter on. In a shared process the preload, which comes later, looks for it.
if (ownFile) process.execArgv = process.execArgv.filter((flag) => !flag.includes(import.meta.url));
process.on('uncaughtExceptionMonitor', (error) => uncaught.push(error));
announceStarts();

export default async function* report(source: AsyncIterable<Report>): AsyncGenerator<string> {
  try {
    yield* recordAll(source);
  } catch (error) {
    giveUp(error);
  }
}

async function* recordAll(source: AsyncIterable<Report>): AsyncGenerator<string> {
  const files = new Set(ownFile ? [ownFile] : []);
  const path: string[] = [];
  /** Tests that their suite cancelled. Its own failure, which comes later, has the reason. */
  let cancelled: { names: string[]; line?: number }[] = [];

  for await (const { type, data } of source) {
    if (type === 'test:start') path.splice(data.nesting, path.length, data.name);
    if (type === 'test:diagnostic') yield* reportStrayError(data.message ?? '');
    if (type !== 'test:pass' && type !== 'test:fail') continue;

    const file = fileOf(data.file);
    files.add(file);
    if (type === 'test:fail' && !ownFile) excuseExitCode();
    // Node reports a file as a test if its last hook fails, or if in a shared process it does not load or has no tests.
    if (resolve(data.name) === file) {
      if (data.details?.error) record({ type: 'fault', file, error: describe(data.details.error) });
      continue;
    }

    const test = {
      names: [...path.slice(0, data.nesting), data.name],
      line: data.line,
      ms: ownFile ? data.details?.duration_ms : undefined,
    };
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
  for (const file of files) record({ type: 'end', file });
}

function fileOf(location = ''): string {
  return ownFile ?? (location.startsWith('file:') ? fileURLToPath(location) : location);
}

function describe(failure: Failure): Thrown {
  return describeThrown(typeof failure.cause === 'object' && failure.cause ? failure.cause : failure);
}

function* reportStrayError(diagnostic: string): Generator<string> {
  const text = STRAY_ERROR.exec(diagnostic)?.[1];
  if (text === undefined) return;
  const thrown = uncaught.find((error) => String(error) === text) ?? { message: text };
  record({ type: 'fault', file: ownFile, error: describeThrown(thrown) });
  yield `${diagnostic}\n`;
}

/** Reports arrive through a stream, which a test that never yields holds up. */
function announceStarts(): void {
  const names = (test: Running): string[] => (test.parent ? [...names(test.parent), test.name ?? ''] : []);
  const announce = (test: Running): void => {
    if (test.constructor.name !== 'Test' || !test.parent) return;
    record({ type: 'start', file: fileOf(test.loc?.file), names: names(test) });
    passOverOnRequest(Object.getPrototypeOf(test));
  };
  subscribe('tracing:node.test:start', () => announce(executionAsyncResource() as Running));
  // Older releases have no such channel, and enter each test through here.
  const enter = AsyncResource.prototype.runInAsyncScope;
  AsyncResource.prototype.runInAsyncScope = function (this: AsyncResource & Running, ...args: unknown[]) {
    announce(this);
    return Reflect.apply(enter, this, args);
  };
}

/** Node cannot be told to end after a test, so each later one loses its body. Hooks still run, in their pairs. */
function passOverOnRequest(prototype: Running): void {
  if (passesOver) return;
  passesOver = true;
  const { run } = prototype;
  prototype.run = function (...args) {
    if (this.constructor.name === 'Test' && this.parent && isAskedToEnd()) this.fn = () => {};
    return run.apply(this, args);
  };
}
