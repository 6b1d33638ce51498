import { indexBy, reachable } from '../../system/collections.ts';
import type { ChangedFile, Selection, SourceFile } from '../runner.ts';
import { mentionScores, namesFunctionOf } from './mentions.ts';

export interface Module {
  /** The project's files that it imports. */
  imports: readonly string[];
  /** It may load any file: it imports a computed name, starts a subprocess or reads the disk. */
  opaque: boolean;
}

const LIKELY_COUNT = 3;

/** The test files that can reach a changed file, nearest first. `unitOf` is undefined for other files. */
export function selectImporters(
  graph: ReadonlyMap<string, Module>,
  changed: readonly ChangedFile[],
  unitOf: (path: string) => string | undefined,
  textOf?: (unit: string) => string | undefined,
): Selection {
  const importers = indexBy(graph.keys(), (path) => graph.get(path)?.imports ?? []);
  const unitsReaching = (start: Iterable<string>): string[] =>
    [...reachable(start, (path) => importers.get(path) ?? [])].flatMap((path) => unitOf(path) ?? []);
  const direct = unitsReaching(changed.map(({ path }) => path));
  const opaque = [...graph].filter(([, module]) => module.opaque).map(([path]) => path);
  const units = [...new Set([...direct, ...unitsReaching(opaque)])];
  return units.length > 0
    ? { kind: 'units', units, likely: likeliest(direct, changed, textOf), importers: direct }
    : { kind: 'none' };
}

/** The whole suite, with what `related` knows of nearness. */
export function widened(related: Selection): Selection {
  if (related.kind === 'none') return { kind: 'all', likely: [], importers: [] };
  const { likely, importers, compiling, costly } = related;
  return { kind: 'all', likely, importers, compiling, costly };
}

/**
 * A package's index makes every test equally near. So those go first that call a changed function, then those with a
 * name like a changed file's, then those that use the change's words.
 */
export function likeliest(
  nearestFirst: readonly string[],
  changed: readonly ChangedFile[],
  textOf: (unit: string) => string | undefined = () => '',
): string[] {
  if (nearestFirst.length < 2) return [...nearestFirst];
  const wordsOf = (path: string, segments: number): string[] =>
    path
      .split(/[/\\]/)
      .slice(-segments)
      .join(' ')
      .replace(/\.\w+$/, '')
      .replace(/(?<=[a-z])Tests?$/, '')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  const changedWords = new Set(changed.flatMap(({ path }) => wordsOf(path, 2)));
  const texts = nearestFirst.map((unit) => textOf(unit) ?? '');
  const [namesFunction, scores] = [namesFunctionOf(changed), mentionScores(texts, changed)];
  return nearestFirst
    .map((unit, index) => ({
      unit,
      calls: +namesFunction(texts[index] ?? ''),
      kinship: wordsOf(unit, 1).filter((word) => changedWords.has(word)).length,
      score: scores[index] ?? 0,
    }))
    .sort((a, b) => b.calls - a.calls || b.kinship - a.kinship || b.score - a.score)
    .slice(0, LIKELY_COUNT)
    .map(({ unit }) => unit);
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
