import { dirname, join, resolve } from 'node:path';
import { quoteWord, typed } from '../../commands/syntax.ts';
import { ancestors, isWithin, relativePosix } from '../../system/paths.ts';
import type { Job, ProjectView, Unit } from '../runner.ts';
import { type Arguments, parseArguments } from './arguments.ts';

/** A module, or the modules of a go.work, and how they are tested. */
export interface Project extends Arguments {
  root: string;
  view: ProjectView;
  modules: Module[];
  replacements: Replacement[];
  program: string;
  env: Record<string, string>;
  /** As a person would type it. */
  command: string;
}

interface Module {
  dir: string;
  /** The prefix of its packages' import paths. */
  path: string;
  /** The folders that its go.mod hides from `./...`. */
  ignores: string[];
}

/** A folder that stands in for an import path. */
interface Replacement {
  dir: string;
  path: string;
}

/** Folders that `./...` does not enter. */
const HIDDEN = /(?:^|\/)(?:[._][^/]*|testdata|vendor)(?:\/|$)/;

export function findProject(start: string, view: ProjectView): Project | undefined {
  // A call may be made in any folder of its module.
  const isModule = (folder: string): boolean => ['go.mod', 'go.work'].some((name) => view.read(join(folder, name)));
  const dir = (view.ownCall && ancestors(start, view.top).find(isModule)) ?? start;
  const { root, dirs } = findWorkspace(dir, view) ?? { root: dir, dirs: [dir] };
  const modules = dirs.flatMap((moduleDir) => readModule(moduleDir, view));
  const call = view.ownCall ?? { env: {}, argv: ['go', 'test', ...patternsOfAll(root, modules)], dir: root };
  const [program = 'go', , ...words] = call.argv;
  const parsed = modules.length > 0 ? parseArguments(words) : undefined;
  if (!parsed) return undefined;
  const patterns = parsed.patterns.map((one) => (one.startsWith('.') ? unitOf(root, resolve(call.dir, one)) : one));
  const manifests = [join(root, 'go.work'), ...dirs.map((moduleDir) => join(moduleDir, 'go.mod'))];
  const replacements = manifests.flatMap((path) => replacementsIn(dirname(path), view.read(path) ?? ''));
  const command = (call.dir === root ? '' : `cd ${quoteWord(relativePosix(root, call.dir))} && `) + typed(call);
  return { ...parsed, program, env: call.env, root, view, modules, replacements, patterns, command };
}

/** A package's unit is its folder, as `go test` takes it: `.`, `./cart`. */
export function unitOf(root: string, dir: string): Unit {
  const path = relativePosix(root, dir);
  return path.startsWith('../') ? path : `./${path}`.replace(/\/$/, '');
}

export function unitOfPackage(project: Project, importPath: string): Unit {
  return unitOf(project.root, folderOf(project, importPath) ?? resolve(project.root, importPath));
}

/** The folder of an import path, if it is one of the project's own. */
export function folderOf({ modules, replacements }: Project, importPath: string): string | undefined {
  const owners = [...modules, ...replacements].filter(({ path }) => `${importPath}/`.startsWith(`${path}/`));
  const [owner] = owners.sort((a, b) => b.path.length - a.path.length);
  return owner && resolve(owner.dir, `.${importPath.slice(owner.path.length)}`);
}

/** Whether the package in `dir` is one of the project's own, and not of a nested or vendored module. */
export function ownsPackage(project: Project, dir: string): boolean {
  return testsPackage({ ...project, patterns: patternsOfAll(project.root, project.modules) }, dir);
}

/** Whether the project's own command tests the package in `dir`. */
export function testsPackage(project: Project, dir: string): boolean {
  const { root, view, modules, patterns } = project;
  const moduleDir = ancestors(dir).find((folder) => view.read(join(folder, 'go.mod')) !== undefined);
  const module = modules.find((candidate) => candidate.dir === moduleDir);
  if (!module) return false;
  const path = `./${relativePosix(module.dir, dir)}/`;
  const ignored = module.ignores.some((name) =>
    name.startsWith('./') ? path.startsWith(`${name}/`) : path.includes(`/${name}/`),
  );
  return patterns.some((pattern) => {
    const stem = pattern.replace(/\/\.\.\.$/, '');
    const base = stem.startsWith('.') ? resolve(root, stem) : folderOf(project, stem);
    if (base === undefined) return false;
    return stem === pattern ? base === dir : isWithin(base, dir) && !ignored && !HIDDEN.test(relativePosix(base, dir));
  });
}

/** Whether `testsPackage` can tell what each of the project's patterns stands for. */
export function hasPlainPatterns(project: Project): boolean {
  return project.patterns
    .map((pattern) => pattern.replace(/\/\.\.\.$/, ''))
    .every((stem) => !/\.\.\.|\.go$/.test(stem) && (stem.startsWith('.') || folderOf(project, stem) !== undefined));
}

/** Whether the project's command or GOFLAGS has this flag, which one of ours would override. */
export function setsFlag({ flags, env }: Project, job: Pick<Job, 'env'>, name: string): boolean {
  return [...flags, env.GOFLAGS, job.env.GOFLAGS].some((words) => words?.includes(`-${name}`));
}

function patternsOfAll(root: string, modules: readonly Module[]): string[] {
  return modules.map(({ dir }) => `${unitOf(root, dir)}/...`);
}

function findWorkspace(dir: string, view: ProjectView): { root: string; dirs: string[] } | undefined {
  if (view.env.GOWORK === 'off') return undefined;
  for (const root of ancestors(dir, view.top)) {
    const text = view.read(join(root, 'go.work'));
    if (text === undefined) continue;
    const dirs = directives(text, 'use').map((use) => resolve(root, use));
    return root === dir || dirs.includes(dir) ? { root, dirs } : undefined;
  }
  return undefined;
}

function readModule(dir: string, view: ProjectView): Module[] {
  const text = view.read(join(dir, 'go.mod'));
  if (text === undefined) return [];
  return [{ dir, path: directives(text, 'module')[0] ?? '', ignores: directives(text, 'ignore') }];
}

/** The folders that the `replace` lines of a go.mod or go.work in `dir` name. */
export function replacementsIn(dir: string, text: string): Replacement[] {
  return directives(text, 'replace').flatMap((line) => {
    const [, path, folder] = /^(\S+).*=>\s*([./].*)$/.exec(line) ?? [];
    return path && folder ? [{ path, dir: resolve(dir, folder) }] : [];
  });
}

/** The values of a directive of go.mod or go.work, on its line or in a block. */
function directives(text: string, name: string): string[] {
  const pattern = new RegExp(String.raw`^\s*${name}\b\s*(?:\(([^)]*)\)|(.*))`, 'gm');
  return [...text.replace(/\/\/.*/g, '').matchAll(pattern)]
    .flatMap(([, block, single]) => (block ?? single ?? '').split('\n'))
    .map((value) => value.trim().replaceAll('"', ''))
    .filter(Boolean);
}
