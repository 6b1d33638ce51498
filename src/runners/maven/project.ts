import { join } from 'node:path';
import type { SimpleCommand } from '../../commands/syntax.ts';
import { reachable } from '../../system/collections.ts';
import { entriesOf } from '../../system/files.ts';
import { ancestors, relativePosix } from '../../system/paths.ts';
import type { ProjectView, Unit } from '../runner.ts';
import { callOf, ownCall } from '../shared/own-call.ts';
import { folderOf, type Pom, readPom } from './pom.ts';

/** A reactor: a POM, with the modules that it lists. */
export interface Project {
  root: string;
  view: ProjectView;
  modules: Module[];
  call: SimpleCommand;
}

export interface Module {
  /** Its folder, as `--projects` takes it: `.`, `cart`. */
  unit: Unit;
  dir: string;
  artifact: string;
  /** Every artifact that its POM names: its parent, dependencies and plugins. */
  uses: string[];
}

export function findProject(dir: string, view: ProjectView): Project | undefined {
  if (view.read(join(dir, 'pom.xml')) === undefined) return undefined;
  const reactors = ancestors(dir, view.top).map((root) => ({ root, modules: modulesOf(root, root, view, new Set()) }));
  const reactor = reactors.findLast(({ modules }) => modules.some((module) => module.dir === dir));
  if (!reactor) return undefined;
  const call = ownCall(reactor.root, view, [mavenProgram(reactor.root, view), 'test'], (argv) =>
    ['mvn', 'mvnw'].some((name) => callOf(name)(argv)),
  );
  return call && { ...reactor, view, call };
}

/** The nearest wrapper, as it is called from `dir`. */
export function mavenProgram(dir: string, view: ProjectView): string {
  const name = process.platform === 'win32' ? 'mvnw.cmd' : 'mvnw';
  const depth = ancestors(dir, view.top).findIndex((folder) => view.read(join(folder, name)) !== undefined);
  return depth < 0 ? 'mvn' : `${'../'.repeat(depth) || './'}${name}`;
}

/** `modules` and those that use them, nearest first. An artifact that a property names may be any. */
export function withDependents(project: Project, modules: readonly Module[]): Module[] {
  const usersOf = ({ artifact }: Module): Module[] =>
    project.modules.filter(({ uses }) => uses.some((used) => used === artifact || used.includes('${')));
  return [...reachable(modules, usersOf)];
}

function modulesOf(dir: string, root: string, view: ProjectView, seen: Set<string>): Module[] {
  const text = view.read(join(dir, 'pom.xml'));
  if (text === undefined || seen.has(dir)) return [];
  seen.add(dir);
  const pom = readPom(dir, view);
  const uses = text.match(/(?<=<artifactId>\s*)[^<\s]+/g) ?? [];
  const children = pom ? childrenOf(dir, pom) : [];
  return [
    { unit: relativePosix(root, dir) || '.', dir, artifact: pom?.artifactId ?? '', uses },
    ...children.flatMap((child) => modulesOf(child, root, view, seen)),
  ];
}

/** Under Maven 4's model, a POM that lists none has all that lie in its folders. */
function childrenOf(dir: string, { modules, subprojects, packaging, modelVersion }: Pom): string[] {
  const listed = modules?.module ?? subprojects?.subproject;
  if (listed) return listed.map((path) => folderOf(dir, path));
  const findsThem = packaging === 'pom' && modelVersion !== '4.0.0';
  return findsThem ? entriesOf(dir).flatMap((entry) => (entry.isDirectory() ? join(dir, entry.name) : [])) : [];
}
