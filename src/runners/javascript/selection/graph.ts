import { isBuiltin } from 'node:module';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { indexBy, reachable, remembered } from '../../../system/collections.ts';
import type { SourceFile } from '../../runner.ts';
import type { Module } from '../../shared/import-graph.ts';
import { type Package, readPackage } from '../manifest.ts';
import type { Project } from '../project.ts';
import { CODE_FILE, scanFile } from './scan.ts';
import { readAliases } from './tsconfig.ts';

/**
 * The imports of a workspace, worked out on demand. A package's folder is a module too, which imports all its code:
 * whatever its `exports` say, and whatever a build makes of them, they lead there.
 */
export interface Graph {
  files: ReadonlyMap<string, SourceFile>;
  packages: readonly Package[];
  moduleOf(path: string): Module;
  /** The files that a path may mean, with or without its extension. */
  filesAt(path: string): string[];
}

/** Modules through which code reads, runs or bundles files that it does not import. */
const REACHES_OUT = new Set(
  `fs child_process worker_threads cluster vm fs-extra graceful-fs glob globby fast-glob tinyglobby execa cross-spawn
  shelljs zx tinyexec nano-spawn node-pty piscina tinypool workerpool jiti tsx ts-node import-fresh require-dir
  require-all require-directory @fastify/autoload fastify-cli knex typeorm umzug sequelize-cli @oclif/core @oclif/test
  cosmiconfig config esbuild rollup rolldown webpack typescript ts-morph eslint playwright @playwright/test puppeteer
  @nuxt/test-utils`.split(/\s+/),
);
/** Tests import these whether or not the package declares them. */
const TEST_TOOLS = ['vitest', 'vite', 'jest', '@jest/globals', 'mocha'];
const EXTENSION = /(\.(d|ios|android|native|web))?\.\w+$/;

export function openGraph({ view, workspace }: Project): Graph {
  const files = new Map(view.files(workspace.root.dir).map((file) => [file.path, file]));
  const paths = [...files.keys()];
  const packages = paths.flatMap(
    (path) => (basename(path) === 'package.json' && readPackage(dirname(path), view.read)) || [],
  );
  const declared = new Set([...TEST_TOOLS, ...packages.flatMap(({ dependencies }) => dependencies)]);
  for (const name of packages.flatMap(({ linked }) => linked)) declared.delete(name);
  const aliasesOf = readAliases(paths);
  const byStem = indexBy(paths, (path) => [path.replace(EXTENSION, ''), path.replace(/\.\w+$/, '')]);

  const filesAt = (path: string): string[] => {
    // TypeScript has `./a.js` stand for `a.ts`.
    const stems = [path, path.replace(/\.[cm]?jsx?$/, ''), join(path, 'index')];
    return [...(files.has(path) ? [path] : []), ...stems.flatMap((stem) => byStem.get(stem) ?? [])];
  };
  const modulesAt = (path: string): string[] => [
    ...filesAt(path),
    ...(files.has(join(path, 'package.json')) ? [path] : []),
  ];

  const follow = (specifier: string, importer: string): Module => {
    const bare = specifier.replace(/^node:|\?.*/g, '');
    if (/^\.\.?(\/|$)/.test(bare)) {
      const imports = modulesAt(resolve(dirname(importer), bare));
      return { imports, opaque: imports.length === 0 };
    }
    const name = /^(@[^/]+\/)?[^/]*/.exec(bare)?.[0] ?? '';
    const imports = [
      ...aliasesOf(bare).flatMap(modulesAt),
      ...packages.filter((pack) => pack.name === name).map(({ dir }) => dir),
    ];
    const isKnown = imports.length > 0 || isBuiltin(specifier) || declared.has(name);
    // What `#name` means depends on the conditions in `imports`, whatever a tsconfig says.
    return { imports, opaque: !isKnown || REACHES_OUT.has(name) || name.startsWith('#') };
  };

  const readModule = (path: string): Module => {
    const file = files.get(path);
    if (!file) return { imports: codeIn(path, files), opaque: false };
    const { specifiers, mentions, opaque } = scanFile(file);
    const followed = specifiers.map((specifier) => follow(specifier, path));
    return {
      imports: [
        ...followed.flatMap(({ imports }) => imports),
        ...mentions.flatMap((to) => filesAt(resolve(dirname(path), to))),
      ],
      opaque: opaque || followed.some((module) => module.opaque),
    };
  };
  return { files, packages, moduleOf: remembered(readModule), filesAt };
}

export function reachableFrom(start: readonly string[], graph: Graph): Set<string> {
  return reachable(start, (path) => graph.moduleOf(path).imports);
}

function codeIn(dir: string, files: Graph['files']): string[] {
  return [...files.values()]
    .filter(({ path }) => path.startsWith(dir + sep) && CODE_FILE.test(path))
    .filter((file) => !scanFile(file).holdsTests || scanFile(file).exports)
    .map(({ path }) => path);
}
