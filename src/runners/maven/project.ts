import { join, resolve } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import { z } from 'zod';
import type { SimpleCommand } from '../../shell/syntax.ts';
import { reachable } from '../../system/collections.ts';
import { attempt } from '../../system/errors.ts';
import { ancestors, relativePosix } from '../../system/paths.ts';
import { callOf, ownCall } from '../make/own-call.ts';
import type { ProjectView, Unit } from '../runner.ts';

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

const pomSchema = z.object({
  project: z.object({
    artifactId: z.string().catch(''),
    modules: z.object({ module: z.array(z.string()) }).catch({ module: [] }),
    /** Maven 4's name for them. */
    subprojects: z.object({ subproject: z.array(z.string()) }).catch({ subproject: [] }),
  }),
});

export function findProject(dir: string, view: ProjectView): Project | undefined {
  if (view.read(join(dir, 'pom.xml')) === undefined) return undefined;
  const reactors = ancestors(dir, view.top).map((root) => ({ root, modules: modulesOf(root, root, view, new Set()) }));
  const reactor = reactors.findLast(({ modules }) => modules.some((module) => module.dir === dir));
  if (!reactor) return undefined;
  const wrapper = process.platform === 'win32' ? 'mvnw.cmd' : 'mvnw';
  const program = view.read(join(reactor.root, wrapper)) === undefined ? 'mvn' : `./${wrapper}`;
  const call = ownCall(reactor.root, view, [program, 'test'], (argv) =>
    ['mvn', 'mvnw'].some((name) => callOf(name)(argv)),
  );
  return call && { ...reactor, view, call };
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
  const { artifactId = '', modules, subprojects } = parsePom(text) ?? {};
  const uses = text.match(/(?<=<artifactId>\s*)[^<\s]+/g) ?? [];
  const children = [...(modules?.module ?? []), ...(subprojects?.subproject ?? [])].map((path) =>
    resolve(dir, path.replace(/pom\.xml$/, '')),
  );
  return [
    { unit: relativePosix(root, dir) || '.', dir, artifact: artifactId, uses },
    ...children.flatMap((child) => modulesOf(child, root, view, seen)),
  ];
}

function parsePom(text: string): z.infer<typeof pomSchema>['project'] | undefined {
  const parser = new XMLParser({ parseTagValue: false, isArray: (name) => name === 'module' || name === 'subproject' });
  // Of a broken one, Maven will name the error.
  return attempt(() => pomSchema.parse(parser.parse(text)).project);
}
