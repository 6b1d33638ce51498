export type Insertion = [offset: number, text: string];

/** Insertions at the same offset keep their order. */
export function withInsertions(text: string, insertions: readonly Insertion[]): string {
  const sorted = insertions.toSorted(([a], [b]) => a - b);
  const parts = sorted.map(([offset, addition], index) => text.slice(sorted[index - 1]?.[0], offset) + addition);
  return parts.join('') + text.slice(sorted.at(-1)?.[0]);
}
