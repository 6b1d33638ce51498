import type { Findings } from '../model/findings.ts';
import { describeFailures, tally } from './failures.ts';
import { type Reader, refOf } from './reader.ts';

const FAILURE_TOKENS = 90;

/** What the tests of the change `id` found after its agent had gone on. */
export function describeLateFailure(
  id: string,
  { broken, unproven, newFailing }: Findings,
  reader: Reader,
): string | undefined {
  const failures = [...broken, ...unproven, ...newFailing];
  if (failures.length === 0) return undefined;
  const finding = broken.length > 0 ? `broke ${tally(broken)}` : `left ${tally(failures)} red`;
  const head = `LATE ${refOf(id)}: its tests have finished, and it ${finding}. It is still on disk.`;
  return [head, ...describeFailures(failures, FAILURE_TOKENS, undefined, reader)].join('\n');
}
