import { isCutShort } from '../../early-end.ts';
import type { Job, Run, Scope, Site } from '../../runner.ts';
import type { Event } from '../events.ts';
import type { Project } from '../project.ts';
import { noteDurations } from './durations.ts';
import { Ledger } from './ledger.ts';
import { afterRun } from './record.ts';

/** A run, with all that the probe said during it. */
export interface Told {
  run: Run;
  events: Event[];
}

/** Has `start` trace the tests if the selection went by the record, and keeps what the run showed. */
export async function withRecording(
  scope: Scope,
  { project, site, job }: { project: Project; site: Site; job: Job },
  start: (traceMs: number) => Promise<Told>,
): Promise<Run> {
  if (scope.kind !== 'units' || !scope.spared) {
    const { run, events } = await start(0);
    if (scope.kind !== 'tests' && !isCutShort(run, job)) noteDurations(events, job);
    return run;
  }
  if (!job.recordMs) return (await start(0)).run;
  const ledger = new Ledger(project, site, job);
  const record = ledger.read();
  const { run, events } = await start(job.recordMs);
  if (run.ended === 'unstarted') return run;
  const isWhole = run.ended === 'finished' && !isCutShort(run, job);
  ledger.write(afterRun(record, { units: scope.units, spared: scope.spared, results: run, isWhole, events }));
  return run;
}
