import { join } from 'node:path';
import { isWithin } from '../../system/paths.ts';
import type { ChangedFile, Selection } from '../runner.ts';
import { type Module, type Project, withDependents } from './project.ts';

/** Sources or resources that a module takes from outside its own folder. */
const FOREIGN_FOLDER =
  /<(?:\w*[dD]irectory|source)>[^<]*(?:\.\.|parent\.basedir|RootDirectory|rootDirectory|multiModuleProjectDirectory)/;

/** A file in a module's `src` affects that module and its dependents. Any other may affect all. */
export function selectModules(project: Project, changed: readonly ChangedFile[]): Selection {
  const owners = changed.map(({ path }) => project.modules.find(({ dir }) => isWithin(join(dir, 'src'), path)));
  const known = owners.filter((owner) => owner !== undefined);
  const units = withDependents(project, known).map(({ unit }) => unit);
  const borrows = ({ dir }: Module): boolean => FOREIGN_FOLDER.test(project.view.read(join(dir, 'pom.xml')) ?? '');
  const narrower =
    known.length === owners.length && !project.modules.some(borrows) && units.length < project.modules.length;
  // Starting Maven costs too much to run likely modules apart. A class that was quick among others may be slow without
  // them, when it has to start a Spring context itself.
  const nearness = { likely: [], costly: project.modules.map(({ unit }) => unit) };
  return narrower ? { kind: 'units', units, ...nearness } : { kind: 'all', ...nearness };
}
