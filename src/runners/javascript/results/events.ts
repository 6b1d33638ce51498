import { z } from 'zod';
import { readText } from '../../../system/files.ts';
import { tryParseJson } from '../../../system/json.ts';
import { observedCall } from '../../shared/observed-calls.ts';

const thrown = z.object({
  name: z.string().optional(),
  message: z.string(),
  stack: z.string(),
  values: z.object({ expected: z.string(), actual: z.string() }).optional(),
});

const marks = z.array(z.string());

const identity = { file: z.string(), names: z.array(z.string()) };

const test = z.object({
  type: z.literal('test'),
  ...identity,
  status: z.enum(['passed', 'failed', 'skipped']),
  line: z.number().optional(),
  /** Given where a namesake may have been left out, so that its number cannot be counted. */
  name: z.string().optional(),
  /** Given by the tools that can spare it. */
  ms: z.number().optional(),
  error: thrown.optional(),
});

const event = z.discriminatedUnion('type', [
  // A test tool took the plan.
  z.object({ type: z.literal('tool') }),
  // A probe failed, so no other event can be trusted.
  z.object({ type: z.literal('probe-failure'), reason: z.string() }),
  // The tool's failures are all among these events.
  z.object({ type: z.literal('excused') }),
  // The tool has looked for its test files.
  z.object({ type: z.literal('search'), found: z.number() }),
  // Traced files and build folders that were loaded, or read by the tool's type checker, or read as tests ran.
  z.object({ type: z.literal('reach'), how: z.enum(['loaded', 'typed', 'read']), paths: z.array(z.string()) }),
  // The code of a test file is about to run.
  z.object({ type: z.literal('loading'), path: z.string().optional() }),
  // What some tests of a file, the file or, with no path, all tests reached. `listed` could have been seen entered.
  z.object({
    type: z.literal('trace'),
    path: z.string().optional(),
    tests: z.array(z.string()).optional(),
    marks,
    listed: marks,
    isOpaque: z.boolean(),
    endsFile: z.boolean(),
  }),
  // An observed function has returned.
  z.object({ type: z.literal('call'), path: z.string(), test: z.string(), call: observedCall }),
  z.object({ type: z.literal('start'), ...identity }),
  test,
  // The results so far under this name were provisional.
  z.object({ type: z.literal('retract'), ...identity }),
  z.object({ type: z.literal('fault'), file: z.string().optional(), error: thrown }),
  // Every test of the file has its result.
  z.object({ type: z.literal('end'), file: z.string() }),
  // The file had a process of its own. `failure` is what that printed, if it failed.
  z.object({ type: z.literal('exit'), file: z.string(), failure: z.string().optional() }),
]);

const timedEvent = event.and(z.object({ at: z.number() }));

export type Thrown = z.infer<typeof thrown>;
export type TestEvent = z.infer<typeof test>;
export type Event = z.infer<typeof event> & { /** In milliseconds. */ at?: number };

export function readEvents(path: string): Event[] {
  const lines = readText(path).split('\n');
  // A probe that is killed leaves half a line.
  return lines.flatMap((line) => tryParseJson(timedEvent, line) ?? []);
}

const SIGNS_OF_LIFE: Event['type'][] = ['loading', 'test', 'fault', 'end'];

/** Why the events of a run that ended say nothing of its tests, if that is so. `probes` is their folder. */
export function whyBlind(events: readonly Event[], probes: string): string | undefined {
  for (const event of events) {
    if (event.type === 'probe-failure') return event.reason;
    if (event.type === 'fault' && blames(event.error, probes)) return event.error.message.split('\n', 1).join();
  }
  const searches = events.flatMap((event) => (event.type === 'search' ? event.found : []));
  const hadNothingToRun = searches.length > 0 && searches.every((found) => found === 0);
  if (hadNothingToRun || events.some(({ type }) => SIGNS_OF_LIFE.includes(type))) return undefined;
  return events.length > 0 ? 'the tool reported nothing to the probe' : 'the probe did not recognize the tool';
}

/** Deeper in a stack, a probe only called the code that threw. */
function blames({ message, stack }: { message: string; stack: string }, probes: string): boolean {
  const [headline = ''] = message.split('\n');
  return headline.includes(probes) || !!/^\s*at .*/m.exec(stack)?.[0].includes(probes);
}
