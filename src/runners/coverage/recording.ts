import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../system/digest.ts';
import { probePath } from '../../system/installation.ts';
import { dropMirroredBytecode } from '../python/bytecode.ts';
import type { Event } from '../python/events.ts';
import type { Project } from '../python/project.ts';
import type { Job, ProjectView, Run, Scope, Selection } from '../runner.ts';
import { isCutShort, sparedBy } from '../shared/scope.ts';
import { areSlow, noteDurations } from './durations.ts';
import { afterRun, sharesAnew, testsOf, unsettled } from './record.ts';
import { RecordStore } from './record-store.ts';

/** A run, with all that the probe said during it. */
export interface RecordedRun {
  run: Run;
  events: Event[];
}

/** Has `start` record the tests if that pays, and keeps what the run showed. */
export async function withRecording(
  scope: Scope,
  { project, view, job }: { project: Project; view: ProjectView; job: Job },
  start: (markedBytecode?: string) => Promise<RecordedRun>,
): Promise<Run> {
  const recorded = scope.kind === 'units' && scope.withCoverage && job.mayRecordCoverage ? scope : undefined;
  const store = recorded && new RecordStore(project, view, job);
  const before = store?.read().record;
  const { run, events } = await start(recorded && markedBytecode(job));
  if (run.ended === 'unstarted' || run.probeFailure) return run;

  const spared = sparedBy(scope);
  const isWhole = run.ended === 'finished' && !isCutShort(run, job);
  if (scope.kind !== 'tests' && spared.length === 0 && !isCutShort(run, job)) noteDurations(events, job);
  if (!recorded || !before) return run;
  const after = afterRun(before, { units: recorded.units, spared, results: run, isWhole, events });
  store?.write(after);
  return { ...run, reachesSpared: sharesAnew(before, after) };
}

/** A folder with no stale bytecode, nor any that another release has marked in its own way. */
function markedBytecode({ cache }: Job): string {
  const markers = ['keepgreen_marks.py', 'keepgreen_stores.py'].map((name) => readFileSync(probePath(name)));
  const folder = join(cache, `marked-${digest(Buffer.concat(markers)).slice(0, 8)}`);
  dropMirroredBytecode(folder);
  return folder;
}

/** Where slow tests import a change, has them recorded, and leaves out those whose last result still holds. */
export function spareTests(selection: Selection, project: Project, view: ProjectView, job: Job): Selection {
  const isOn = job.env.KEEPGREEN_COVERAGE !== '0';
  if (selection.kind !== 'units' || !isOn || !areSlow(selection.units, job)) return selection;
  const recorded = { ...selection, withCoverage: true };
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
