/** These start the daemon and the warm runners and fill the caches, and are not counted. */
const WARM_UP_ROUNDS = 3;

export interface Timing {
  median: number;
  p95: number;
}

/** Times each contender once per round, in an order that rotates, so that all of them meet the same noise. */
export function race<Name extends string>(
  contenders: Record<Name, () => unknown>,
  rounds: number,
): Record<Name, Timing> {
  const lanes = Object.entries<() => unknown>(contenders).map(([name, act]) => ({ name, act, times: [] as number[] }));
  for (let round = 0; round < WARM_UP_ROUNDS + rounds; round++) {
    const first = round % lanes.length;
    for (const { act, times } of [...lanes.slice(first), ...lanes.slice(0, first)]) times.push(time(act));
  }
  const timings = lanes.map(({ name, times }) => [name, summarise(times.slice(WARM_UP_ROUNDS))]);
  return Object.fromEntries(timings) as Record<Name, Timing>;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (index: number): number => sorted[index] ?? Number.NaN;
  return (at(Math.floor((sorted.length - 1) / 2)) + at(Math.floor(sorted.length / 2))) / 2;
}

export function sum(...timings: Timing[]): Timing {
  return timings.reduce((a, b) => ({ median: a.median + b.median, p95: a.p95 + b.p95 }));
}

export function time(act: () => unknown): number {
  const start = performance.now();
  act();
  return performance.now() - start;
}

function summarise(times: readonly number[]): Timing {
  const sorted = times.toSorted((a, b) => a - b);
  const percentile = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? Number.NaN;
  return { median: percentile(0.5), p95: percentile(0.95) };
}
