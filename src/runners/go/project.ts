import { join, resolve } from 'node:path';
import type { SimpleCommand } from '../../shell/syntax.ts';
import { ancestors, isWithin, relativePosix } from '../../system/paths.ts';
import { ownCall } from '../make/own-call.ts';
import type { Site, Unit } from '../runner.ts';
import { type Arguments, parseArguments } from './arguments.ts';

/** A module, or the modules of a go.work, and how they are tested. */
export interface Project extends Arguments {
  root: string;
  site: Site;
  modules: Module[];
  call: SimpleCommand;
}

interface Module {
  dir: string;
  /** The prefix of its packages' import paths. */
  path: string;
}

/** Folders that `./...` does not enter. */
const HIDDEN = /(?:^|\/)(?:[._][^/]*|testdata|vendor)(?:\/|$)/;

export function findProject(dir: string, site: Site): Project | undefined {
  const { root, dirs } = findWorkspace(dir, site) ?? { root: dir, dirs: [dir] };
  const modules = dirs.flatMap((moduleDir) => readModule(moduleDir, site));
  if (modules.length === 0) return undefined;
  const everything = modules.map((module) => `${unitOf(root, module.dir)}/...`);
  const call = ownCall(root, site, ['go', 'test', ...everything]);
  const parsed = call?.argv[1] === 'test' ? parseArguments(call.argv.slice(2)) : undefined;
  return call && parsed && { root, site, modules, call, ...parsed };
}

/** A package's unit is its folder, as `go test` takes it: `.`, `./cart`. */
export function unitOf(root: string, dir: string): Unit {
  const path = relativePosix(root, dir);
  return path.startsWith('../') ? path : `./${path}`.replace(/\/$/, '');
}

/** The folder of an import path, if it is one of the project's own. */
export function folderOf({ modules }: Project, importPath: string): string | undefined {
  const owners = modules.filter(({ path }) => `${importPath}/`.startsWith(`${path}/`));
  const [owner] = owners.sort((a, b) => b.path.length - a.path.length);
  return owner && resolve(owner.dir, `.${importPath.slice(owner.path.length)}`);
}

/** Whether the project's own command tests the package in `dir`. */
export function covers(project: Project, dir: string): boolean {
  const { root, site, modules, patterns } = project;
  const moduleDir = ancestors(dir).find((folder) => site.read(join(folder, 'go.mod')) !== undefined);
  if (!modules.some((module) => module.dir === moduleDir)) return false;
  return patterns.some((pattern) => {
    const stem = pattern.replace(/\/\.\.\.$/, '');
    const base = stem.startsWith('.') ? resolve(root, stem) : folderOf(project, stem);
    if (base === undefined) return false;
    return stem === pattern ? base === dir : isWithin(base, dir) && !HIDDEN.test(relativePosix(base, dir));
  });
}

/** Whether `covers` can tell what each of the project's patterns stands for. */
export function hasPlainPatterns(project: Project): boolean {
  return project.patterns
    .map((pattern) => pattern.replace(/\/\.\.\.$/, ''))
    .every((stem) => !/\.\.\.|\.go$/.test(stem) && (stem.startsWith('.') || folderOf(project, stem) !== undefined));
}

function findWorkspace(dir: string, site: Site): { root: string; dirs: string[] } | undefined {
  if (site.env.GOWORK === 'off') return undefined;
  for (const root of ancestors(dir, site.top)) {
    const text = site.read(join(root, 'go.work'))?.replace(/\/\/.*/g, '');
    if (text === undefined) continue;
    const uses = [...text.matchAll(/^\s*use\s*(?:\(([^)]*)\)|(.*))/gm)].flatMap(([, block, single]) =>
      (block ?? single ?? '').split('\n').map((line) => line.trim().replaceAll('"', '')),
    );
    const dirs = uses.filter(Boolean).map((use) => resolve(root, use));
    return root === dir || dirs.includes(dir) ? { root, dirs } : undefined;
  }
  return undefined;
}

function readModule(dir: string, site: Site): Module[] {
  const text = site.read(join(dir, 'go.mod'));
  return text === undefined ? [] : [{ dir, path: /^\s*module\s+"?([^\s"]+)/m.exec(text)?.[1] ?? '' }];
}
