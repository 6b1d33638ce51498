// What the tests found after the agent had gone on.

import type { Failure } from '../model/findings.ts';
import type { Unreached } from '../runners/runner.ts';
import { indexBy } from '../system/collections.ts';
import { describeFailures, tally } from './failures.ts';
import { type Reader, refOf } from './reader.ts';
import { describeUnreached } from './sentences.ts';
import { listFitted, listSome } from './text.ts';

const FAILURE_TOKENS = 90;

interface LateFailure {
  /** The ids of the changes that may have done it, oldest first. */
  causes: readonly string[];
  failures: Failure[];
  isProven: boolean;
}

export function describeLateFailure({ causes, failures, isProven }: LateFailure, reader: Reader): string {
  const [ref = '', ...earlier] = causes.map(refOf).reverse();
  const finding = isProven ? `broke ${tally(failures)}` : `left ${tally(failures)} red`;
  const who = earlier.length > 0 ? `it or an earlier change (${listSome(earlier, 3)})` : 'it';
  return [
    `LATE ${ref}: ${who} ${finding}. It is still on disk.`,
    ...describeFailures(failures, FAILURE_TOKENS, undefined, reader),
    ...(reader.canFetch ? [`Mend it, or: ${reader.command(`undo ${ref}`)}`] : []),
  ].join('\n');
}

/** For the change `id`, all of whose tests have now run and shown no new failure. */
export function describeOwedTestsEnded(id: string, unreached: readonly Unreached[], reader: Reader): string {
  if (unreached.length > 0) return `UNVERIFIED ${refOf(id)}: ${describeUnreached(unreached, reader)}`;
  return `OK ${refOf(id)}: its other tests have run, and it broke none.`;
}

export interface KnownFailure {
  name: string;
  cause: 'old' | 'flaky' | { id: string; isCertain: boolean };
}

/** For the tests that failed in a run of the agent's own. */
export function describeOwnRun(known: readonly KnownFailure[]): string {
  const titleOf = ({ cause }: KnownFailure): string[] => {
    if (typeof cause === 'string') return [cause === 'old' ? 'Failed before your changes' : 'Flaky'];
    return [`${cause.isCertain ? 'From' : 'Likely from'} your change ${refOf(cause.id)}`];
  };
  const groups = [...indexBy(known, titleOf)].slice(0, 4);
  const namesOf = (tests: readonly KnownFailure[]): string[] => tests.map(({ name }) => name);
  return groups.map(([title, own]) => `${title}: ${listFitted(namesOf(own), 14, 3)}.`).join('\n');
}
