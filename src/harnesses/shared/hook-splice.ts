// Hooks in Claude Code's form: {"hooks": {EVENT: [{"matcher": ..., "hooks": [{"command": ...}]}]}}.

import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Splice } from '../harness.ts';
import { appendTo, type JsonPath, removeAt, valueAt } from './jsonc.ts';

/** By event. */
export type HookGroups = Record<string, HookGroup[]>;

interface HookGroup {
  matcher?: string;
  hooks: { type: 'command'; command: string; timeout: number; asyncRewake?: boolean }[];
}

/** Ours is any hook that calls `keepgreen hook`, from whichever installation. */
const OUR_COMMAND = /\bkeepgreen(\.cjs)?['"]? hook /;

/** By a path from a variable or from the hook's folder, or by Node's own search. */
const STARTS_DEPENDENCY = /^node (-e )?"(\$|\.\/|require\()/;

/** Other people's hooks may have any shape. */
const groupSchema = z.object({
  matcher: z.string().optional().catch(undefined),
  hooks: z.array(z.object({ command: z.string() }).catch({ command: '' })),
});
const eventsSchema = z.record(z.string(), z.array(groupSchema.catch({ hooks: [] })).catch([])).catch({});

interface Layout {
  /** How the docs have people write our hooks. */
  example?: HookGroups;
  /** The keys that lead to the object of events. */
  eventsAt?: string[];
}

/** `groups` holds our hook for each event. */
export function hookSplice(
  path: string,
  groups: HookGroups,
  { example = {}, eventsAt = ['hooks'] }: Layout = {},
): Splice {
  const findOurs = (text: string): OurHook[] => findOursIn(text, eventsAt);
  return {
    path,
    summary: "keepgreen's hooks",
    stateIn(text) {
      const found = findOurs(text)
        .map(({ signature }) => signature)
        .sort();
      if (found.length === 0) return 'absent';
      const isFound = (form: HookGroups): boolean => isDeepStrictEqual(found, signaturesOf(form));
      if (isFound(groups)) return 'current';
      return isFound(example) ? 'by-hand' : 'stale';
    },
    callsDependency: (text) => findOurs(text).some(({ command }) => STARTS_DEPENDENCY.test(command)),
    addTo: (text) =>
      listed(groups).reduce((sofar, [event, group]) => appendTo(sofar, [...eventsAt, event], group), text),
    // Last first, so that the indexes of the others hold.
    removeFrom: (text, original) => findOurs(text).reduceRight((sofar, { at }) => removeAt(sofar, at, original), text),
  };
}

interface OurHook {
  /** Its whole group, unless the user has put hooks of their own in that. */
  at: JsonPath;
  command: string;
  signature: string;
}

function findOursIn(text: string, eventsAt: string[]): OurHook[] {
  return Object.entries(eventsSchema.parse(valueAt(text, eventsAt))).flatMap(([event, groups]) =>
    groups.flatMap(({ matcher, hooks }, group) =>
      hooks.flatMap(({ command }, hook) => {
        const at = [...eventsAt, event, group, ...(hooks.length > 1 ? ['hooks', hook] : [])];
        return OUR_COMMAND.test(command) ? [{ at, command, signature: signatureOf(event, matcher, command) }] : [];
      }),
    ),
  );
}

function signaturesOf(groups: HookGroups): string[] {
  return listed(groups)
    .flatMap(([event, { matcher, hooks }]) => hooks.map(({ command }) => signatureOf(event, matcher, command)))
    .sort();
}

function listed(groups: HookGroups): [event: string, group: HookGroup][] {
  return Object.entries(groups).flatMap(([event, own]) => own.map((group): [string, HookGroup] => [event, group]));
}

function signatureOf(event: string, matcher: string | undefined, command: string): string {
  return JSON.stringify([event, matcher, command]);
}

/** An event that a harness must be set up to send us. */
export interface Subscription {
  event: string;
  /** A pattern for the names of the tools whose calls are wanted. */
  matcher?: string;
}

/** Far above any test budget: a hook that is killed gives no verdict. */
export const HOOK_TIMEOUT_SECONDS = 600;

/** The hook that runs `command`, for each event. `unit` is how the harness reads a timeout. */
export function hookGroups(
  subscriptions: readonly Subscription[],
  command: string,
  unit: 'seconds' | 'milliseconds',
): HookGroups {
  const timeout = HOOK_TIMEOUT_SECONDS * (unit === 'seconds' ? 1 : 1000);
  const hooks: HookGroup['hooks'] = [{ type: 'command', command, timeout }];
  return Object.fromEntries(subscriptions.map(({ event, matcher }) => [event, [{ matcher, hooks }]]));
}
