import { createHash } from 'node:crypto';

/** The same seed and name always give the same order, whatever else the trial has drawn. */
export function shuffle<T>(items: readonly T[], seed: number, name: string): T[] {
  const rank = (index: number): number =>
    createHash('sha256').update(`${seed} ${name} ${index}`).digest().readUInt32BE();
  return items
    .map((item, index) => ({ item, rank: rank(index) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}
