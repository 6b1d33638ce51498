// Offline, Maven asks no repository for news, and a plugin that needs one may leave its last output in place. Writing a bill
// of materials can take longer than all the rest of a run.

import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../system/digest.ts';
import { readText, statIfPresent } from '../../system/files.ts';
import type { Job, Run, Scope } from '../runner.ts';
import type { Project } from './project.ts';

/** A part of the suite starts offline if a whole run has built the same POMs into the folders that are still there. */
export async function offlineIfBuilt(
  project: Project,
  scope: Scope,
  job: Job,
  start: (flags: string[]) => Promise<Run>,
): Promise<Run> {
  const note = join(job.cache, 'built-online');
  if (scope.kind !== 'all' && readText(note) === stampOf(project)) {
    const run = await start(['--offline']);
    if (!hasUnexplainedEnd(run)) return run;
    rmSync(note, { force: true });
  }
  const run = await start([]);
  const keepsBuild = !project.call.argv.includes('clean');
  if (scope.kind === 'all' && keepsBuild && run.ended === 'finished' && run.faults.length === 0) {
    mkdirSync(job.cache, { recursive: true });
    writeFileSync(note, stampOf(project));
  }
  return run;
}

/** Whether it failed at no place in the project's code. */
function hasUnexplainedEnd(run: Run): boolean {
  return run.ended === 'unstarted' || run.faults.some(({ file, places }) => !file && places.length === 0);
}

function stampOf({ call, modules, view }: Project): string {
  const states = modules.map(({ dir }) => {
    const target = statIfPresent(join(dir, 'target'));
    return [view.read(join(dir, 'pom.xml')), target?.ino, target?.birthtimeMs];
  });
  return digest(JSON.stringify([call, states]));
}
