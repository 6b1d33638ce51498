import { z } from 'zod';
import { readText } from '../../system/files.ts';
import { tryParseJson } from '../../system/json.ts';
import { observedCall } from '../shared/observed-calls.ts';

const frame = z.object({ file: z.string(), line: z.number(), function: z.string() });
const failure = z.object({ message: z.string(), frames: z.array(frame) });
const test = { unit: z.string(), name: z.string() };
/** Seconds, from any start. */
const at = z.number();
const functions = z.array(z.string());

const eventSchema = z.discriminatedUnion('event', [
  z.object({ event: z.literal('start'), at, ...test, ...frame.shape, line: z.number().nullable() }),
  z.object({
    event: z.literal('result'),
    at,
    ...test,
    status: z.enum(['passed', 'failed', 'skipped']),
    failure: failure.optional(),
  }),
  /** A file, or a class in it, was searched for its tests. */
  z.object({ event: z.literal('collected'), at, since: at, unit: z.string() }),
  z.object({ event: z.literal('fault'), unit: z.string(), failure }),
  /** What a test entered. `opaque`: it ran code out of sight as well. */
  z.object({ event: z.literal('trace'), ...test, functions, opaque: z.boolean() }),
  z.object({ event: z.literal('calls'), ...test, calls: z.array(observedCall) }),
  /** What any test may depend on. */
  z.object({ event: z.literal('shared'), functions }),
  /** The files of the modules that one process had loaded at its end. */
  z.object({ event: z.literal('loaded'), files: z.array(z.string()) }),
  /** A library that was imported ahead had read a variable which the project then set. */
  z.object({ event: z.literal('misled') }),
  /** Django's migrations did not run: their result was loaded. */
  z.object({ event: z.literal('restored') }),
  /** The environment has no pytest, and the tests need it. */
  z.object({ event: z.literal('missing') }),
  /** The tool came to its end: the interpreter did not crash. */
  z.object({ event: z.literal('end') }),
  /** Stands for a line that is none of these. */
  z.object({ event: z.literal('unreadable') }),
]);

export type Event = z.infer<typeof eventSchema>;
export type EventOf<Kind> = Extract<Event, { event: Kind }>;
/** `frames` are the project's own, outermost first. */
export type Failure = z.infer<typeof failure>;

const UNREADABLE: Event = { event: 'unreadable' };

export function readEvents(path: string): Event[] {
  const lines = readText(path).split('\n');
  // What follows the last line end is empty, or was cut off by a kill.
  return lines.slice(0, -1).map((line) => tryParseJson(eventSchema, line) ?? UNREADABLE);
}

export function hasEvent(events: readonly Event[], kind: Event['event']): boolean {
  return events.some(({ event }) => event === kind);
}
