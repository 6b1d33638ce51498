// Offline, Maven asks no repository for news, and plugins that need one pass. Listing the dependencies for a bill of
// materials can take longer than all the rest of a run.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../system/digest.ts';
import { readText, statIfPresent } from '../../system/files.ts';
import type { Job, Run } from '../runner.ts';
import type { Project } from './project.ts';

/** `mayBeOffline`, it starts offline if an online run has built the same POMs into the folders that are still there. */
export async function offlineIfBuilt(
  project: Project,
  mayBeOffline: boolean,
  job: Job,
  start: (flags: string[]) => Promise<Run>,
): Promise<Run> {
  const [built, refused] = [join(job.cache, 'built-online'), join(job.cache, 'failed-offline')];
  const stamp = stampOf(project);
  const keepsBuild = !project.call.argv.includes('clean');
  const triesOffline = mayBeOffline && keepsBuild && readText(built) === stamp && readText(refused) !== stamp;
  if (triesOffline) {
    const run = await start(['--offline']);
    if (!hasUnexplainedEnd(run)) return run;
  }
  const run = await start([]);
  if (run.ended === 'finished' && run.tests.length > 0 && !hasUnexplainedEnd(run)) {
    mkdirSync(job.cache, { recursive: true });
    writeFileSync(triesOffline ? refused : built, stampOf(project));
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
