import { indexBy, reachable } from '../../system/collections.ts';
import type { ChangedFile, Selection, SourceFile } from '../runner.ts';
import { mentionsOf } from './mentions.ts';
import { rankTestFiles } from './nearness.ts';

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

/** A package's index makes every test equally near, so the order of the imports only settles a tie. */
export function likeliest(
  nearestFirst: readonly string[],
  changed: readonly ChangedFile[],
  textOf: (unit: string) => string | undefined = () => '',
): string[] {
  if (nearestFirst.length < 2) return [...nearestFirst];
  const sources = changed.map(({ path }) => path);
  return rankTestFiles(sources, nearestFirst, mentionsOf(changed, textOf))
    .slice(0, LIKELY_COUNT)
    .map(({ file }) => file);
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
