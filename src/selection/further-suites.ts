// In a monorepo, one change can concern dozens of suites. The agent does not wait for each.

import type { ChangedFile, Suite } from '../runners/runner.ts';
import { isWithin } from '../system/paths.ts';

/** Each has its own nearest tests and its own start, so together they get more than one suite's wait. */
const WAITS_FOR_ALL = 3;

interface Judging {
  suite: Pick<Suite, 'root' | 'hasUnseenSteps'>;
  files: readonly Pick<ChangedFile, 'path'>[];
}

/** A suite that has had its turn. */
export interface Turn extends Judging {
  ms: number;
  /** Whether its tests ran, and reached the files that it was to judge. */
  hasReached: boolean;
}

/** Whether `next` holds no changed file, and other suites have reached all that it is to judge. */
export function isSecondary(next: Judging, earlier: readonly Turn[]): boolean {
  const paths = new Set(earlier.flatMap(({ files, hasReached }) => (hasReached ? files.map(({ path }) => path) : [])));
  return isFurther(next) && next.files.every(({ path }) => paths.has(path));
}

/** How long the tests of `next` may take. A suite that needs more is left for later. */
export function timeLeftFor(next: Judging, earlier: readonly Turn[], waitMs: number): number {
  if (!isSecondary(next, earlier) || !Number.isFinite(waitMs)) return Number.POSITIVE_INFINITY;
  const spentMs = earlier.filter(isFurther).reduce((sum, { ms }) => sum + ms, 0);
  // The time of a build is not on record.
  return next.suite.hasUnseenSteps ? 0 : Math.max(0, WAITS_FOR_ALL * waitMs - spentMs);
}

/** Those that hold a changed file come first. */
export function nearestSuitesFirst<T extends Judging>(suites: readonly T[]): T[] {
  return suites.toSorted((a, b) => +isFurther(a) - +isFurther(b));
}

function isFurther({ suite, files }: Judging): boolean {
  return !files.some(({ path }) => isWithin(suite.root, path));
}
