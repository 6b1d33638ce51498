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

/** The steps that first left these tests red. If that was not seen, the latest that touched a file where one shows, or simply the latest. */
export function likelyCauses(failures: readonly Failure[], steps: readonly Step[]): string[] {
  const firsts = failures.map(({ name }) => steps.find(({ red }) => red?.includes(name)));
  const seen = firsts.includes(undefined) ? [] : steps.filter((step) => firsts.includes(step));
  const places = filesOfFailures(failures);
  const near = steps.filter(({ files }) => files.some(({ path }) => places.has(path)));
  return ([seen, near].find((some) => some.length > 0) ?? steps)
    .slice(-MAX_LIKELY)
    .reverse()
    .map(({ id }) => id);
}
