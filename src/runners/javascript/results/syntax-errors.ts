import { statIfPresent } from '../../../system/files.ts';
import type { Fault, Job, Place } from '../../runner.ts';
import type { Project } from '../project.ts';
import { openGraph, reachableFrom } from '../selection/graph.ts';
import { placesOf } from './places.ts';

/** The culprit is nearly always among the files that were written last. */
const MAX_CHECKS = 3;

/**
 * Node gives no place for a syntax error in an imported ES module, and vitest only the `require` that met one.
 * Asked to check that file, Node does.
 */
export async function locateSyntaxErrors(faults: Fault[], project: Project, job: Job): Promise<Fault[]> {
  const unplaced = faults.filter(
    ({ file, message, places }) => message.startsWith('SyntaxError') && places.every((place) => place.file === file),
  );
  if (unplaced.length === 0) return faults;
  const loaded = reachableFrom(
    unplaced.flatMap(({ file }) => file ?? []),
    openGraph(project),
  );
  const suspects = [...loaded]
    .filter((path) => /\.[cm]?js$/.test(path))
    .map((path) => ({ path, written: statIfPresent(path)?.ctimeMs ?? 0 }))
    .sort((one, other) => other.written - one.written)
    .slice(0, MAX_CHECKS);

  for (const { path } of suspects) {
    const { output, places } = await check(path, project, job);
    const isCaused = (fault: Fault): boolean => unplaced.includes(fault) && output.includes(fault.message);
    if (faults.some(isCaused)) return faults.map((fault) => (isCaused(fault) ? { ...fault, places } : fault));
  }
  return faults;
}

async function check(
  path: string,
  { root, workspace }: Project,
  job: Job,
): Promise<{ output: string; places: Place[] }> {
  const lines: string[] = [];
  await job.launcher.run(
    { file: 'node', args: ['--check', path], cwd: root, env: job.env },
    { signal: job.signal, onLine: (line) => lines.push(line) },
  );
  const output = lines.join('\n');
  return { output, places: placesOf({ message: '', stack: output }, root, workspace.root.dir) };
}
