import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../system/digest.ts';
import { probePath } from '../../system/installation.ts';
import { dropMirroredBytecode } from '../python/bytecode.ts';
import type { Event } from '../python/events.ts';
import type { Project } from '../python/project.ts';
import type { Job, ProjectView, Run, Scope } from '../runner.ts';
import { isCutShort } from '../shared/early-end.ts';
import { sparedBy } from '../shared/scope.ts';
import { noteDurations } from './durations.ts';
import { afterRun, sharesAnew } from './record.ts';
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
  const recorded = scope.kind === 'units' && scope.isRecorded && job.mayRecord ? scope : undefined;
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
