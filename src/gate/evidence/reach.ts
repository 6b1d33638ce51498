// "Tests pass" is said only of files that a test which ran compiled, loaded or read.

import { type Findings, redIn } from '../../model/findings.ts';
import type { Unreached } from '../../runners/runner.ts';

/** What one suite's run showed about the files that it was to judge. */
export interface SuiteReach {
  paths: readonly string[];
  /** How many of its tests ran. */
  ran: number;
  unreached: readonly Unreached[];
}

/** Those of `paths` that no suite reached, or that some test used through an old build. */
export function findUnreached(paths: readonly string[], suites: readonly SuiteReach[]): Unreached[] {
  const gaps = suites.flatMap(({ unreached }) => unreached);
  const byPath = (wanted: (gap: Unreached) => unknown): Map<string, Unreached> =>
    new Map(gaps.filter(wanted).map((gap) => [gap.path, gap]));
  const [outdated, explained] = [byPath(({ oldBuild }) => oldBuild), byPath(({ why }) => why)];
  const reached = new Set(
    suites.flatMap(({ paths, ran, unreached }) => {
      const missed = new Set(unreached.map(({ path }) => path));
      return ran > 0 ? paths.filter((path) => !missed.has(path)) : [];
    }),
  );
  return paths.flatMap((path) => outdated.get(path) ?? (reached.has(path) ? [] : (explained.get(path) ?? { path })));
}

/** The findings with what no test reached. If that is every one of `paths`, the tests vouch for nothing. */
export function withReach(findings: Findings, paths: readonly string[], suites: readonly SuiteReach[]): Findings {
  const { obstacle, newFailing } = findings;
  // What is red, or did not run to its end, may have kept tests from loading the files.
  if (
    (obstacle && !['unreached', 'deferred'].includes(obstacle.kind)) ||
    redIn(findings).length + newFailing.length > 0
  )
    return findings;
  const unreached = findUnreached(paths, suites);
  // The tests that are still owed may reach them.
  if (obstacle?.kind === 'deferred') return { ...findings, unreached };
  const isAll = unreached.length > 0 && unreached.length === paths.length;
  return { ...findings, unreached, obstacle: isAll ? { kind: 'unreached' } : obstacle };
}
