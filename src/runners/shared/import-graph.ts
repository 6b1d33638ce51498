import { indexBy, reachable } from '../../system/collections.ts';
import type { Selection, SourceFile } from '../runner.ts';

export interface Module {
  /** The project's files that it imports. */
  imports: readonly string[];
  /** It may load any file: it imports a computed name, starts a subprocess or reads the disk. */
  opaque: boolean;
}

const LIKELY_COUNT = 3;

/**
 * The test files that can reach a changed file, nearest first. `unitOf` is undefined for other files. `reorder` may know
 * better than the imports which of them are likely to see the change.
 */
export function selectImporters(
  graph: ReadonlyMap<string, Module>,
  changed: readonly string[],
  unitOf: (path: string) => string | undefined,
  reorder: (units: string[]) => string[] = (units) => units,
): Selection {
  const importers = indexBy(graph.keys(), (path) => graph.get(path)?.imports ?? []);
  const unitsReaching = (start: Iterable<string>): string[] =>
    [...reachable(start, (path) => importers.get(path) ?? [])].flatMap((path) => unitOf(path) ?? []);
  const direct = unitsReaching(changed);
  const opaque = [...graph].filter(([, module]) => module.opaque).map(([path]) => path);
  const units = [...new Set([...direct, ...unitsReaching(opaque)])];
  return units.length > 0
    ? { kind: 'units', units, likely: likeliest(reorder(direct), changed), importers: direct }
    : { kind: 'none' };
}

/** The whole suite, with what `related` knows of nearness. */
export function widened(related: Selection): Selection {
  if (related.kind === 'none') return { kind: 'all', likely: [], importers: [] };
  const { likely, importers, compiling, costly } = related;
  return { kind: 'all', likely, importers, compiling, costly };
}

/** A package's index makes every test equally near, so a name in common with a changed file goes before nearness. */
export function likeliest(nearestFirst: readonly string[], changed: readonly string[]): string[] {
  const wordsOf = (path: string, segments: number): string[] =>
    path
      .split(/[/\\]/)
      .slice(-segments)
      .join(' ')
      .replace(/\.\w+$/, '')
      .replace(/(?<=[a-z])Tests?$/, '')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  const changedWords = new Set(changed.flatMap((path) => wordsOf(path, 2)));
  const kinship = new Map(
    nearestFirst.map((unit) => [unit, wordsOf(unit, 1).filter((word) => changedWords.has(word)).length]),
  );
  return nearestFirst.toSorted((a, b) => (kinship.get(b) ?? 0) - (kinship.get(a) ?? 0)).slice(0, LIKELY_COUNT);
}

/** Wraps `compute` so that a long-lived process reads each version of a file once. */
export function rememberByStamp<T>(compute: (path: string) => T): (file: SourceFile) => T {
  const known = new Map<string, { stamp: string; value: T }>();
  return ({ path, stamp }) => {
    const entry = known.get(path);
    if (entry?.stamp === stamp) return entry.value;
    const value = compute(path);
    known.set(path, { stamp, value });
    return value;
  };
}
