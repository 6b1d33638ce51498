import type { ChangedFile, Job, Selection, Site } from '../../runner.ts';
import { isPython } from '../graph.ts';
import type { Project } from '../project.ts';
import { anatomyOf, editedFunctions } from './anatomy.ts';
import { areSlow } from './durations.ts';
import { Ledger } from './ledger.ts';
import { thin } from './record.ts';

/** Where slow tests import a change that lies inside functions, leaves out those that are known not to enter them. */
export function spareTests(
  selection: Selection,
  changed: readonly ChangedFile[],
  { project, site, job }: { project: Project; site: Site; job: Job },
): Selection {
  if (selection.kind !== 'units' || job.env.KEEPGREEN_COVERAGE === '0' || !areSlow(selection.units, job))
    return selection;
  if (!changed.every((file) => isInsideFunctions(file, project))) return selection;
  const { units, spared } = thin(new Ledger(project, site, job).read(), selection.units);
  if (units.length === 0) return selection;
  const isThinner = spared.length > 0 || units.length < selection.units.length;
  return { kind: 'units', units, spared, likely: isThinner ? [] : selection.likely };
}

function isInsideFunctions(file: ChangedFile, { settings }: Project): boolean {
  const { path, before, after } = file;
  if (!isPython(file) || settings.isTestFile(path) || !before || !after) return false;
  return editedFunctions(anatomyOf(before), anatomyOf(after)) !== undefined;
}
