import type { Project } from '../python/project.ts';
import type { Job, ProjectView, Selection } from '../runner.ts';
import { areSlow } from './durations.ts';
import { testsOf, unsettled } from './record.ts';
import { RecordStore } from './record-store.ts';

/** Where slow tests import a change, has them recorded, and leaves out those whose last result still holds. */
export function spareTests(selection: Selection, project: Project, view: ProjectView, job: Job): Selection {
  const isOn = job.env.KEEPGREEN_COVERAGE !== '0';
  if (selection.kind !== 'units' || !isOn || !areSlow(selection.units, job)) return selection;
  const recorded = { ...selection, isRecorded: true };
  const { record, isEditEntered } = new RecordStore(project, view, job).read();
  const open = unsettled(record, selection.units);
  // A test that enters an edited module shows that it still loads. Without one, every file has to be loaded.
  const units = isEditEntered ? open : selection.units;
  const tests = testsOf(record, units);
  const spared = tests.filter(({ holds }) => holds);
  const isThinner = spared.length > 0 || units.length < selection.units.length;
  if (open.length === 0 || !isThinner) return recorded;
  return { ...recorded, thinned: { units, spared, passed: tests.filter(({ holds, passed }) => passed && !holds) } };
}
