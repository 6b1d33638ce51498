import { basename, resolve, sep } from 'node:path';
import { createPathsMatcher, type PathsMatcher, parseTsconfig } from 'get-tsconfig';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { attempt } from '../../../system/errors.ts';
import type { Read } from '../manifest.ts';

const TSCONFIG = /^[jt]sconfig.*\.json$/;
const heir = z.object({ extends: z.union([z.string(), z.array(z.string())]) });

/** The paths that a bare name may stand for under any tsconfig. Which of them applies is left open. */
export function readAliases(paths: readonly string[]): (specifier: string) => string[] {
  const cache = new Map<string, string>();
  const matchers = paths
    .filter((path) => TSCONFIG.test(basename(path)))
    .flatMap((path) => matcherOf(path, cache) ?? []);
  return (specifier) => matchers.flatMap((match) => match(specifier)).map((path) => resolve(path));
}

/** Every tsconfig, and each file that has the name of one that they extend: it may be reached through a package. */
export function extendedTsconfigs(paths: readonly string[], read: Read): string[] {
  const jsonFiles = paths.filter((path) => path.endsWith('.json'));
  const found = new Set(jsonFiles.filter((path) => TSCONFIG.test(basename(path))));
  for (const config of found) {
    for (const base of [heir.safeParse(parse(read(config) ?? '')).data?.extends ?? []].flat()) {
      const name = `${basename(base, '.json')}.json`;
      for (const path of jsonFiles) if (path.endsWith(sep + name)) found.add(path);
    }
  }
  return [...found];
}

/** None for a tsconfig that is invalid, or extends one that is missing. The names that it maps are then unknown ones. */
function matcherOf(path: string, cache: Map<string, string>): PathsMatcher | null | undefined {
  return attempt(() => createPathsMatcher({ path, config: parseTsconfig(path, cache) }));
}
