import { dirname } from 'node:path';
import { indexBy } from '../../system/collections.ts';
import { relativePosix } from '../../system/paths.ts';

/** The files that a dotted name may load, when `importer` uses it. */
export type Resolve = (name: string, importer: string) => string[];

/**
 * Any folder may be on `sys.path`: `src`, a folder of tests, whatever a conftest.py adds. So a name stands for
 * every file whose path ends with it.
 */
export function createResolver(top: string, paths: readonly string[]): Resolve {
  // Starting with the name of `top`, which may be a package itself.
  const partsOf = (path: string): string[] => relativePosix(dirname(top), path).replace(/\.py$/, '').split('/');
  const byName = indexBy(paths, (path) => {
    const parts = partsOf(path);
    const module = parts.at(-1) === '__init__' ? parts.slice(0, -1) : parts;
    const names = [module, [...module.slice(0, -1), '*']];
    return names.flatMap((name) => name.map((_, start) => name.slice(start).join('.')));
  });
  return (name, importer) => {
    const level = name.search(/[^.]|$/);
    const base = level > 0 ? partsOf(importer).slice(0, -level) : [];
    const parts = [...base, ...name.slice(level).split('.')];
    // Importing `a.b.c` runs `a` and `a.b` first.
    return parts.flatMap((_, index) =>
      index + 1 < base.length ? [] : (byName.get(parts.slice(0, index + 1).join('.')) ?? []),
    );
  };
}
