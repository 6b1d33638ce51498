import { join } from 'node:path';
import { isWithin, relativePosix } from '../../../system/paths.ts';
import type { ChangedFile, Selection, Unit } from '../../runner.ts';
import { selectImporters, widened } from '../../shared/import-graph.ts';
import { isProse } from '../../shared/prose.ts';
import type { Project } from '../project.ts';
import { openGraph, reachableFrom } from './graph.ts';
import { withMappedNames } from './mapped-names.ts';
import { CODE_FILE, scanFile } from './scan.ts';
import { findSetup } from './setup.ts';

const SNAPSHOTS = /[\\/]__\w*snapshots__[\\/]/;

export function selectTests(project: Project, changed: readonly ChangedFile[]): Selection {
  const { root, view } = project;

  const written = openGraph(project);
  const { configs, fixtures } = findSetup(project, written);
  const graph = withMappedNames(written, configs, view.read);
  const tests = new Set(
    [...graph.files.values()]
      .filter((file) => isWithin(root, file.path) && !view.excludes(file.path) && scanFile(file).holdsTests)
      .map(({ path }) => path),
  );
  const unitOf = (path: string): Unit | undefined => (tests.has(path) ? relativePosix(root, path) : undefined);
  const modules = new Map([...reachableFrom([...tests], graph)].map((path) => [path, graph.moduleOf(path)]));
  const related = selectImporters(modules, changed, unitOf, (unit) => view.read(join(root, unit)));

  const setup = reachableFrom([...configs, ...fixtures], graph);
  const isTraceable = ({ path }: ChangedFile): boolean => {
    if (setup.has(path) || SNAPSHOTS.test(path)) return false;
    if (isProse(path)) return true;
    const file = graph.files.get(path);
    // Code that no test imports may still be loaded: by a framework, by name, through a folder.
    return file !== undefined && CODE_FILE.test(path) && (modules.has(path) || scanFile(file).holdsTests);
  };

  const isInDoubt =
    changed.some((file) => file.after === undefined || !isTraceable(file)) ||
    [...setup].some((path) => graph.moduleOf(path).opaque) ||
    (!!project.taskGraph && changed.some(({ path }) => !isWithin(root, path)));
  return isInDoubt ? widened(related) : related;
}
