import type { Place } from '../../runners/runner.ts';

/** A changed line or hunk, and whether a suite's tests see it. Undefined if the trial could not tell. */
export interface TriedPlace extends Place {
  isSeen?: boolean;
}

/** Several suites may test one file. A place is unseen only if none of them may see it. */
export function joinPlaces(ofSuites: readonly TriedPlace[]): TriedPlace[] {
  const joined = new Map<string, TriedPlace>();
  for (const next of ofSuites) {
    const key = `${next.file}:${next.line}`;
    const known = joined.get(key);
    if (!known || known.isSeen === false || next.isSeen) joined.set(key, next);
  }
  return [...joined.values()];
}

export function unseenAmong(places: readonly TriedPlace[]): Place[] {
  return places.filter(({ isSeen }) => isSeen === false).map(({ file, line }) => ({ file, line }));
}
