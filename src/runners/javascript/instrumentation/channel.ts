// A probe's link to the runner: the plan comes in, events go out.

import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { type InspectOptions, inspect } from 'node:util';
import { END_VARIABLE } from '../../../system/end-request.ts';
import { OFFERED_PLAN, type Plan, TAKEN_PLAN } from '../protocol.ts';
import type { Event, Thrown } from '../results/events.ts';

const MAX_TEXT_LENGTH = 50_000;
const ON_ONE_LINE: InspectOptions = {
  compact: true,
  breakLength: Infinity,
  depth: 8,
  sorted: true,
  maxArrayLength: 5000,
  maxStringLength: MAX_TEXT_LENGTH,
};

// Held from the start, since tests replace all of these.
const append = appendFileSync;
const exists = existsSync;
const endRequest = process.env[END_VARIABLE] ?? '';
const { stringify } = JSON;
const { now } = Date;
const soon = setImmediate;
let plan: Plan | undefined;
let excused = false;

export function currentPlan(): Plan {
  return plan ?? openPlan(process.env[OFFERED_PLAN] ?? process.env[TAKEN_PLAN] ?? '');
}

export function openPlan(path: string): Plan {
  plan = JSON.parse(readFileSync(path, 'utf8')) as Plan;
  return plan;
}

/** The probe then lets the test in hand finish, and starts no other. */
export function isAskedToEnd(): boolean {
  return exists(endRequest);
}

/** The test files of a search that the plan leaves in. */
export function isWanted(): (path: string) => boolean {
  const { skip, loadsNone } = currentPlan();
  const skipped = new Set(skip);
  return (path) => !loadsNone && !skipped.has(path);
}

/** Marks this process as the test tool, and hides the probes from every process that it starts. */
export function takePlan(): void {
  const { env } = process;
  const options = env.NODE_OPTIONS?.replaceAll(currentPlan().preload, '').trim();
  if (options) env.NODE_OPTIONS = options;
  else delete env.NODE_OPTIONS;
  env[TAKEN_PLAN] = env[OFFERED_PLAN];
  delete env[OFFERED_PLAN];
}

/** Records an error that ends this process, which `excuseExitCode` or an old failure would hide. */
export function recordCrashes(): void {
  let last: { error: unknown } | undefined;
  process.on('uncaughtExceptionMonitor', (error) => {
    last = { error };
    // The loop turns again only if a handler dealt with it.
    soon(() => {
      last = undefined;
    });
  });
  process.on('exit', () => last && record({ type: 'fault', error: describeThrown(last.error) }));
}

/** Writes at once, so that the event outlives a test that never yields. */
export function record(event: Event): void {
  append(currentPlan().events, `${stringify({ at: now(), ...event })}\n`);
}

/** For a tool whose failures are all on record, so that its exit code says nothing more. One that is killed is not excused. */
export function excuseExitCode(): void {
  if (!excused) process.prependListener('exit', () => exists(currentPlan().events) && record({ type: 'excused' }));
  excused = true;
}

/** `show` prints a compared value. */
export function describeThrown(thrown: unknown, show: (value: unknown) => string = showValue): Thrown {
  const { name, message, stack, expected, actual } = Object(thrown) as Record<string, unknown>;
  const compared = expected !== undefined || actual !== undefined;
  return {
    name: typeof name === 'string' ? name : undefined,
    message: cut(typeof message === 'string' ? message : showValue(thrown)),
    stack: typeof stack === 'string' ? stack.slice(-MAX_TEXT_LENGTH) : '',
    values: compared ? { expected: cut(show(expected)), actual: cut(show(actual)) } : undefined,
  };
}

function showValue(value: unknown): string {
  return inspect(value, ON_ONE_LINE);
}

function cut(text: string): string {
  return text.slice(0, MAX_TEXT_LENGTH);
}

// A throw in a probe must never pass for the project's.

/** Ends the tool, which may be half prepared. The runner then starts the plain command. */
export function giveUp(error: unknown): never {
  const [reason = ''] = String(error).split('\n');
  record({ type: 'probe-failure', reason });
  process.exit(1);
}

export function guarded<Args extends unknown[], Result>(work: (...args: Args) => Result): (...args: Args) => Result {
  return function (this: unknown, ...args) {
    try {
      return work.apply(this, args);
    } catch (error) {
      return giveUp(error);
    }
  };
}

/** Guards each method of a reporter. */
export function guardMethods({ prototype }: { prototype: object }): void {
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (name !== 'constructor') Object.assign(prototype, { [name]: guarded(value) });
  }
}
