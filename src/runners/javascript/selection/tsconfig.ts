import { basename, dirname, resolve, sep } from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import type { Read } from '../manifest.ts';

interface Alias {
  pattern: string;
  target: string;
}

const TSCONFIG = /^[jt]sconfig.*\.json$/;
const heir = z.object({ extends: z.union([z.string(), z.array(z.string())]) });
const tsconfig = z.object({
  compilerOptions: z.object({
    baseUrl: z.string().optional(),
    paths: z.record(z.string(), z.array(z.string())).default({}),
  }),
});

/** The paths that a bare name may stand for under any tsconfig. Which of them applies is left open. */
export function readAliases(paths: readonly string[], read: Read): (specifier: string) => string[] {
  const aliases = paths
    .filter((path) => TSCONFIG.test(basename(path)))
    .flatMap((path) => aliasesIn(dirname(path), read(path) ?? ''));
  return (specifier) => aliases.flatMap((alias) => expand(alias, specifier));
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

function aliasesIn(dir: string, text: string): Alias[] {
  const { baseUrl, paths = {} } = tsconfig.safeParse(parse(text)).data?.compilerOptions ?? {};
  const entries: [string, string[]][] = Object.entries(paths);
  if (baseUrl !== undefined) entries.push(['*', ['*']]);
  return entries.flatMap(([pattern, targets]) =>
    targets.map((target) => ({ pattern, target: resolve(dir, baseUrl ?? '.', target) })),
  );
}

function expand({ pattern, target }: Alias, specifier: string): string[] {
  const [prefix = '', suffix] = pattern.split('*');
  if (suffix === undefined) return specifier === pattern ? [target] : [];
  if (!specifier.startsWith(prefix) || !specifier.endsWith(suffix)) return [];
  return [target.replace('*', () => specifier.slice(prefix.length, specifier.length - suffix.length))];
}
