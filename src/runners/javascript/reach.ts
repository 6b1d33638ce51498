// Weighs what the probes saw: which changed files did no test reach?

import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { modifiedAt } from '../../system/files.ts';
import { once } from '../../system/once.ts';
import { ancestors, isWithin, relativePosix } from '../../system/paths.ts';
import type { ProjectView, Results, Unreached } from '../runner.ts';
import { FROM_OTHER_CHECKOUT } from '../shared/unreached.ts';
import { type Package, readPackage } from './manifest.ts';
import type { Project } from './project.ts';
import type { Trace } from './protocol.ts';
import type { Event } from './results/events.ts';
import { openGraph, reachableFrom } from './selection/graph.ts';
import { withMappedNames } from './selection/mapped-names.ts';
import { CODE_FILE, scanFile } from './selection/scan.ts';
import { findSetup } from './selection/setup.ts';
import { extendedTsconfigs } from './selection/tsconfig.ts';

/** What the import graph adds to the probes' record. */
interface Surroundings {
  settings: ReadonlySet<string>;
  /** What the setup and the tests that ran import. */
  imported: ReadonlySet<string>;
  /** One of those starts a process, reads the disk or computes an import. */
  reachesOut: boolean;
}

const MANIFEST =
  /^(package(-lock)?\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-(lock|workspace)\.yaml|\.(npmrc|yarnrc.*))$/;

export function findUnreached(project: Project, trace: Trace, events: readonly Event[], results: Results): Unreached[] {
  const seen = (how: string): Set<string> =>
    new Set(events.flatMap((event) => (event.type === 'reach' && event.how === how ? event.paths : [])));
  const [loaded, typed, read] = [seen('loaded'), seen('typed'), seen('read')];
  const testFiles = new Set([...results.tests, ...results.faults].flatMap(({ file }) => file ?? []));
  const ran = new Set(results.tests.flatMap(({ file, status }) => (status === 'skipped' ? [] : (file ?? []))));
  const around = once(() => surroundingsOf(project, ran));

  // The record does not say who loaded a file. That matters only if some test file ran no test.
  const isLoaded = (path: string): boolean =>
    loaded.has(path) && (ran.size === testFiles.size || around().imported.has(path) || around().reachesOut);
  const isReached = (path: string): boolean =>
    testFiles.has(path) ||
    isLoaded(path) ||
    ran.has(testOfSnapshot(path)) ||
    MANIFEST.test(basename(path)) ||
    around().settings.has(path) ||
    (typed.has(path) && (around().imported.has(path) || around().reachesOut)) ||
    // An editor may read a file as well, so that counts only beside a test that could have.
    (read.has(path) && around().reachesOut);

  const usedBuilds = trace.builds.filter((folder) => loaded.has(folder));
  return trace.files.flatMap((path): Unreached[] => {
    const twin = usedBuilds.length > 0 && twinOf(path, project).find((folder) => usedBuilds.includes(folder));
    if (twin) return [{ path, why: FROM_OTHER_CHECKOUT, oldBuild: twin }];
    const isBuildable = usedBuilds.length > 0 && trace.sources.includes(path);
    const builds = isBuildable ? buildsOf(path, project).filter((folder) => usedBuilds.includes(folder)) : [];
    const oldBuild = builds.find((folder) => lastWriteIn(folder) < modifiedAt(path));
    if (oldBuild) return [{ path, oldBuild }];
    return builds.length > 0 || isReached(path) ? [] : [{ path }];
  });
}

function surroundingsOf(project: Project, ran: ReadonlySet<string>): Surroundings {
  const plain = openGraph(project);
  const { configs, fixtures } = findSetup(project, plain);
  const graph = withMappedNames(plain, configs, project.view.read);
  const imported = reachableFrom([...ran, ...configs, ...fixtures], graph);
  return {
    settings: new Set([...configs, ...extendedTsconfigs([...graph.files.keys()], project.view.read)]),
    imported,
    reachesOut: [...imported].some((path) => graph.moduleOf(path).opaque),
  };
}

function testOfSnapshot(path: string): string {
  const test = path.replace(/\.snap(shot)?$/, '');
  return basename(dirname(path)) === '__snapshots__' ? resolve(test, '../..', basename(test)) : test;
}

/** An incremental build rewrites only some of its files. */
function lastWriteIn(folder: string): number {
  const names = modifiedAt(folder) > 0 ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return names.reduce((latest, name) => Math.max(latest, modifiedAt(join(folder, name))), 0);
}

/** Code that goes into no build, by its path in its package. */
const UNBUILT =
  /(^|\/)(__\w+__|tests?|specs?|e2e|fixtures|examples?|bench(marks?)?|docs)\/|^scripts\/|\.config\.|(^|\/)\./;
/** A project that commits its build still calls it this. */
const BUILD_BY_NAME = 'dist';

export function planTrace(project: Project, files: readonly string[]): Trace {
  const sources = files.filter((path) => CODE_FILE.test(path));
  const builds = sources.flatMap((path) => [...buildsOf(path, project), ...twinOf(path, project)]);
  return { files: [...files], sources, builds: [...new Set(builds)] };
}

/** The package of `source` in a checkout around this one, if Node could find it there by its name. */
function twinOf(source: string, { view }: Project): string[] {
  const outer = ancestors(dirname(view.top)).find((dir) => existsSync(join(dir, '.git')));
  const owner = outer && ownerOf(source, view.top, view);
  return outer && owner && owner.dir !== view.top ? [join(outer, relative(view.top, owner.dir))] : [];
}

function ownerOf(source: string, top: string, view: ProjectView): Package | undefined {
  return ancestors(source, top)
    .slice(1)
    .flatMap((dir) => readPackage(dir, view.read) ?? [])
    .find(({ name, entries }) => name || entries.length > 0);
}

/** The folders of build output through which the package of `source` is used. */
function buildsOf(source: string, { view, workspace }: Project): string[] {
  const owner = ownerOf(source, workspace.root.dir, view);
  if (!owner || UNBUILT.test(relativePosix(owner.dir, source))) return [];
  const listed = view.files(owner.dir);
  if (listed.some((file) => file.path === source && scanFile(file).holdsTests && !scanFile(file).exports)) return [];

  const tops = owner.entries.flatMap((entry) => {
    const [top, ...below] = relativePosix(owner.dir, resolve(owner.dir, entry)).split('/');
    return top && top !== '..' && (below.length > 0 || !top.includes('.')) ? join(owner.dir, top) : [];
  });
  const isOutput = (folder: string): boolean =>
    basename(folder) === BUILD_BY_NAME || !listed.some(({ path }) => isWithin(folder, path));
  return [...new Set(tops)].filter((folder) => !isWithin(folder, source) && isOutput(folder));
}
