import { basename, join } from 'node:path';
import { reachable } from '../../system/collections.ts';
import { isWithin, relativePosix } from '../../system/paths.ts';
import type { ChangedFile, ProjectView, Selection, Unit } from '../runner.ts';
import { selectImporters, widened } from '../shared/import-graph.ts';
import { isProse } from '../shared/prose.ts';
import { buildGraph } from './graph.ts';
import type { Project } from './project.ts';
import { renamesPackages } from './renamed-packages.ts';

const CONFIGURATION = new Set(['conftest.py', 'setup.py', 'sitecustomize.py']);
/** Deeper down, prose may be a package's data. */
const AMONG_DOCS = /^docs?\/|^[^/]*$/;

export function selectByImports(changed: readonly ChangedFile[], project: Project, view: ProjectView): Selection {
  const { root, workspace, nested, settings } = project;
  const graph = buildGraph(project, view);
  if (!graph) return { kind: 'all', likely: [] };

  const isTest = (path: string): boolean => settings.isTestFile(path) || settings.isDoctestFile(path);
  const isOurs = (path: string): boolean => isWithin(root, path) && !nested.some((member) => isWithin(member, path));
  const unitOf = (path: string): Unit | undefined =>
    graph.has(path) && isTest(path) && isOurs(path) && !view.excludes(path) ? relativePosix(root, path) : undefined;
  const selection = selectImporters(graph, changed, unitOf, (unit) => view.read(join(root, unit)));

  const tested = reachable([...graph.keys()].filter(isTest), (path) => graph.get(path)?.imports ?? []);
  const isTraced = (file: ChangedFile): boolean =>
    (isProse(file.path) && AMONG_DOCS.test(relativePosix(workspace.root, file.path))) ||
    (graph.has(file.path) && showsInGraph(file, tested));
  const certain =
    settings.predictable &&
    view.read(join(root, 'manage.py')) === undefined &&
    ![workspace.root, ...workspace.members].some((dir) => renamesPackages(dir, view)) &&
    changed.every(isTraced);
  return certain ? selection : widened(selection);
}

/** Whether the imports show all that a change of this module can do. */
function showsInGraph({ path, before }: ChangedFile, tested: ReadonlySet<string>): boolean {
  if (CONFIGURATION.has(basename(path))) return false;
  // A new __init__.py renames the modules below it.
  if (before === undefined) return basename(path) !== '__init__.py';
  // An old module that no test seems to import may well be loaded by a framework.
  return tested.has(path);
}
