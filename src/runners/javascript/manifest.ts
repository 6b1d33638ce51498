import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';

export interface Package {
  dir: string;
  name?: string;
  scripts: Record<string, string>;
  /** The names of its dependencies of every kind. */
  dependencies: string[];
  workspaces: string[];
  packageManager?: string;
  /** The settings of jest and mocha, as JSON. */
  toolSettings: string;
}

export type Read = (path: string) => string | undefined;

const texts = z.record(z.string(), z.string().catch('')).catch({});
const globs = z.array(z.string());
const manifest = z.object({
  name: z.string().optional().catch(undefined),
  scripts: texts,
  dependencies: texts,
  devDependencies: texts,
  peerDependencies: texts,
  optionalDependencies: texts,
  workspaces: z.union([globs, z.object({ packages: globs }).transform(({ packages }) => packages)]).catch([]),
  packageManager: z.string().optional().catch(undefined),
  jest: z.unknown().optional(),
  mocha: z.unknown().optional(),
});

/** Reads what it can of a package.json with a syntax error, so that the package manager gets to report that. */
export function readPackage(dir: string, read: Read): Package | undefined {
  const { data } = manifest.safeParse(parse(read(join(dir, 'package.json')) ?? ''));
  if (!data) return undefined;
  const { name, scripts, workspaces, packageManager, jest, mocha } = data;
  const kinds = [data.dependencies, data.devDependencies, data.peerDependencies, data.optionalDependencies];
  const dependencies = kinds.flatMap((kind) => Object.keys(kind));
  return { dir, name, scripts, dependencies, workspaces, packageManager, toolSettings: JSON.stringify([jest, mocha]) };
}
