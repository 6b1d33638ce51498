// The whole receipt, on request: of an agent's work, or of a branch.

import { dropSecretCopies } from '../../history/secret-copies.ts';
import type { Review } from '../../model/review.ts';
import { type Context, deadlineOf } from '../../sessions/context.ts';
import { findWork } from '../../sessions/finished-work.ts';
import type { Work } from '../../sessions/session.ts';
import { Rejection } from '../../system/rejection.ts';
import { hashesOf } from '../../workspace/entry.ts';
import { branchAsStep } from '../capture/branch.ts';
import { changesPackages } from '../capture/doubts.ts';
import { netSteps } from '../capture/net-steps.ts';
import type { Effort } from '../remarks/remarks.ts';
import { reviewWork } from '../stop/review.ts';

/** Other calls wait for the lock meanwhile. A second request goes on with the trials that are left. */
const TRIALS_MS = 240_000;

export async function reportWork(context: Context): Promise<Review> {
  const steps = findWork(context);
  if (steps.length === 0)
    throw new Rejection('no agent has finished any work here. For a branch, use: keepgreen verify --base REF');
  if (!hashesOf(netSteps(context, steps).change.files).every((hash) => context.blobs.pathOf(hash)))
    throw new Rejection('the files from before that work are no longer kept. Use: keepgreen verify --base REF');
  return review(context, { steps, unjudged: [] });
}

export async function verifyBranch(context: Context, base: string): Promise<Review> {
  try {
    const branch = await branchAsStep(context, base);
    const found = await review({ ...context, longCall: 'verify' }, { steps: [branch], unjudged: [], isBranch: true });
    // The base was tried with the branch's packages, so a failure there may still be the branch's doing.
    return branch.files.some(changesPackages)
      ? { ...found, unproven: [...found.unproven, ...found.oldFailures], oldFailures: [] }
      : found;
  } finally {
    dropSecretCopies(context.home);
  }
}

async function review(context: Context, work: Work): Promise<Review> {
  const effort = (): Effort => ({ deadline: Math.min(Date.now() + TRIALS_MS, deadlineOf(context)), triesHunks: true });
  return (await reviewWork(context, work, effort)).review;
}
