import { basename, dirname, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import type { Read } from '../manifest.ts';

interface Alias {
  pattern: string;
  target: string;
}

const tsconfig = z.object({
  compilerOptions: z.object({
    baseUrl: z.string().optional(),
    paths: z.record(z.string(), z.array(z.string())).default({}),
  }),
});

/** The paths that a bare name may stand for under any tsconfig. Which of them applies is left open. */
export function readAliases(paths: readonly string[], read: Read): (specifier: string) => string[] {
  const aliases = paths
    .filter((path) => /^[jt]sconfig.*\.json$/.test(basename(path)))
    .flatMap((path) => aliasesIn(dirname(path), read(path) ?? ''));
  return (specifier) => aliases.flatMap((alias) => expand(alias, specifier));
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
