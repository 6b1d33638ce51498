// Whose doing the failures at a stop are.

import { filesOfFailures } from '../../model/failures.ts';
import type { Failure, Findings } from '../../model/findings.ts';
import type { Review } from '../../model/review.ts';
import type { Step, Work } from '../../sessions/session.ts';

const MAX_LIKELY = 3;

export function blame(
  findings: Findings,
  { steps, unjudged }: Work,
): Pick<Review, 'failures' | 'unproven' | 'brokenByOthers'> {
  const { broken, newFailing, couldNotRunBefore, alreadyFailing, unproven } = findings;
  const wasLeftRed = ({ name }: Failure): boolean => steps.some(({ red }) => red?.includes(name));
  // The old bytes cannot vouch for the agent's own tests. If it left one green, someone else has broken it since.
  const mayBeOwn = (failure: Failure): boolean =>
    wasLeftRed(failure) || unjudged.length > 0 || steps.some(({ red }) => !red);
  const own = [
    ...broken,
    ...[...newFailing, ...couldNotRunBefore].filter(mayBeOwn),
    ...[...alreadyFailing, ...unproven].filter(wasLeftRed),
  ];
  return {
    failures: [...new Set(own)],
    unproven: unproven.filter((failure) => !wasLeftRed(failure)),
    brokenByOthers: newFailing.filter((failure) => !mayBeOwn(failure)),
  };
}

/** The latest steps that touched a file where a failure shows, or else simply the latest. */
export function likelyCauses(failures: readonly Failure[], steps: readonly Step[]): string[] {
  const places = filesOfFailures(failures);
  const near = steps.filter(({ files }) => files.some(({ path }) => places.has(path)));
  return (near.length > 0 ? near : steps)
    .slice(-MAX_LIKELY)
    .reverse()
    .map(({ id }) => id);
}
