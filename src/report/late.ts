import type { Failure, Findings } from '../model/findings.ts';
import type { Unreached } from '../runners/runner.ts';
import { describeFailures, tally } from './failures.ts';
import { type Reader, refOf } from './reader.ts';
import { describeUnreached } from './sentences.ts';
import { listSome } from './text.ts';

const FAILURE_TOKENS = 90;

export function lateFailures({ broken, unproven, newFailing }: Findings): Failure[] {
  return [...broken, ...unproven, ...newFailing];
}

/** What tests found after the agent had gone on. `causes` are the ids of the changes that may have done it, oldest first. */
export function describeLateFailure(causes: readonly string[], findings: Findings, reader: Reader): string {
  const [ref = '', ...earlier] = causes.map(refOf).reverse();
  const failures = lateFailures(findings);
  const finding = findings.broken.length > 0 ? `broke ${tally(findings.broken)}` : `left ${tally(failures)} red`;
  const who = earlier.length > 0 ? `it or an earlier change (${listSome(earlier, 3)})` : 'it';
  return [
    `LATE ${ref}: ${who} ${finding}. It is still on disk.`,
    ...describeFailures(failures, FAILURE_TOKENS, undefined, reader),
    ...(reader.canFetch ? [`Mend it, or: ${reader.command(`undo ${ref}`)}`] : []),
  ].join('\n');
}

export function describeLateGaps(id: string, files: readonly Unreached[], reader: Reader): string {
  return `UNVERIFIED ${refOf(id)}: ${describeUnreached(files, reader)}`;
}
