import { join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';

export interface Package {
  dir: string;
  name?: string;
  scripts: Record<string, string>;
  /** The names of its dependencies of every kind. */
  dependencies: string[];
  /** Those that stand for a folder of the project, whose package may have another name. */
  linked: string[];
  /** The folders that it names by their path. */
  foldersUsed: string[];
  /** The paths through which others use it. */
  entries: string[];
  workspaces: string[];
  packageManager?: string;
  /** The settings of jest, mocha and ava, as JSON. */
  toolSettings: string;
}

export type Read = (path: string) => string | undefined;

const LOCAL_VERSION = /^(file:|link:|portal:|workspace:|\.)/;
const BY_PATH = /^(?:file:|link:|portal:|(?=\.\.?\/))(.+)/;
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
  main: z.unknown().optional(),
  module: z.unknown().optional(),
  exports: z.unknown().optional(),
  bin: z.unknown().optional(),
  jest: z.unknown().optional(),
  mocha: z.unknown().optional(),
  ava: z.unknown().optional(),
});

/** Reads what it can of a package.json with a syntax error, so that the package manager gets to report that. */
export function readPackage(dir: string, read: Read): Package | undefined {
  const { data } = manifest.safeParse(parse(read(join(dir, 'package.json')) ?? ''));
  if (!data) return undefined;
  const { name, scripts, workspaces, packageManager, jest, mocha, ava } = data;
  const kinds = [data.dependencies, data.devDependencies, data.peerDependencies, data.optionalDependencies];
  const dependencies = kinds.flatMap((kind) => Object.keys(kind));
  const linked = kinds.flatMap((kind) => Object.keys(kind).filter((key) => LOCAL_VERSION.test(kind[key] ?? '')));
  const foldersUsed = kinds
    .flatMap((kind) => Object.values(kind).flatMap((version) => BY_PATH.exec(version)?.[1] ?? []))
    .map((path) => resolve(dir, path));
  const entries = stringsIn([data.main, data.module, data.exports, data.bin]);
  const toolSettings = JSON.stringify([jest, mocha, ava]);
  return { dir, name, scripts, dependencies, linked, foldersUsed, entries, workspaces, packageManager, toolSettings };
}

function stringsIn(value: unknown): string[] {
  return typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(stringsIn);
}

/** The root of a pnpm workspace needs no package.json. */
export function emptyPackage(dir: string): Package {
  return {
    dir,
    scripts: {},
    dependencies: [],
    linked: [],
    foldersUsed: [],
    entries: [],
    workspaces: [],
    toolSettings: '',
  };
}
