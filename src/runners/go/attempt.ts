import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment, Exit } from '../../system/process.ts';
import type { Job } from '../runner.ts';
import { Transcript } from './events.ts';
import { type Project, setsFlag } from './project.ts';
import type { MarkedBuild } from './recording/marked-build.ts';
import { borrowProgram } from './recording/programs.ts';
import { tracingEnvironment } from './recording/recording.ts';

/** One start of `go test`. */
export interface Attempt {
  patterns: string[];
  /** The top-level tests to run, if not all. */
  only?: string[];
  /** The top-level tests that have a result already. */
  done: string[];
  /** Test files that are left out of the build. */
  hidden: string[];
  withoutVet?: boolean;
  /** One test at a time, so that a crash has one suspect. */
  serial?: boolean;
  /** Absent for a build of the code as it is. */
  marked?: MarkedBuild;
}

/** `isEnough` is asked whenever a package fails to build, and may end the attempt. */
export async function runAttempt(
  project: Project,
  attempt: Attempt,
  job: Job,
  isEnough: (transcript: Transcript) => boolean,
): Promise<{ exit: Exit; transcript: Transcript }> {
  const { root, program, flags, programArgs } = project;
  const { patterns, hidden, marked } = attempt;
  const unit = patterns.length === 1 ? patterns.find((pattern) => !pattern.includes('...')) : undefined;
  const linked = marked && unit ? borrowProgram(project, unit, marked, job) : undefined;
  const transcript = new Transcript();
  // Of two equal flags the last counts.
  const args = [
    'test',
    ...(marked || hidden.length > 0 ? [`-overlay=${writeOverlay(attempt, job)}`] : []),
    // A marked build shares no compiled package with the user's, so it may as well leave out what only a debugger reads.
    ...(marked && !setsFlag(project, job, 'gcflags') ? ['-gcflags=./...=-dwarf=false'] : []),
    ...(linked?.flags ?? []),
    '-json',
    ...patterns,
    // Go's coverage tool reads the files on disk, whatever the overlay says.
    ...flags.filter((flag) => !marked || !/^--?cover/.test(flag)),
    ...flagsFor(project, attempt, job),
    ...programArgs,
  ];
  const enough = new AbortController();
  const exit = await job.launcher.run(
    { file: program, args, cwd: root, env: environmentFor(project, attempt, job) },
    {
      signal: AbortSignal.any([job.signal, enough.signal]),
      hasTestInHand: () => [...transcript.packages.values()].some(({ state }) => state === 'running'),
      onLine(line) {
        const text = transcript.read(line);
        if (text !== undefined) job.log(text);
        if (text?.endsWith(' failed]') && isEnough(transcript)) enough.abort();
      },
    },
  );
  if (exit.ended === 'exited') linked?.giveBack();
  return { exit, transcript };
}

function environmentFor(project: Project, { only, marked }: Attempt, job: Job): Environment {
  const env: Environment = { ...job.env, ...project.env, ...(marked && tracingEnvironment(job)) };
  // The race detector idles for a second at the exit. That is left to runs of the whole package.
  return only ? { ...env, GORACE: `atexit_sleep_ms=0 ${env.GORACE ?? ''}`.trim() } : env;
}

function flagsFor(project: Project, { only, done, withoutVet, serial }: Attempt, { stopsEarly }: Job): string[] {
  const exactly = (names: readonly string[]): string => `^(${names.join('|')})$`;
  // The project's own -run may leave subtests out, which ours would start.
  const run = project.run ?? (only && exactly(only));
  const skip = [project.skip, done.length > 0 && exactly(done)].filter(Boolean).join('|');
  return [
    // Go's test cache cannot see a database or a subprocess, and a remembered pass is no proof.
    '-count=1',
    ...(run ? [`-run=${run}`] : []),
    ...(skip ? [`-skip=${skip}`] : []),
    ...(withoutVet ? ['-vet=off'] : []),
    ...(stopsEarly ? ['-failfast'] : []),
    ...(serial ? ['-parallel=1'] : []),
  ];
}

/** An overlay makes files vanish or differ for one build, with nothing written to the project. */
function writeOverlay({ hidden, marked }: Attempt, job: Job): string {
  const path = join(job.scratch(), 'overlay.json');
  writeFileSync(
    path,
    JSON.stringify({ Replace: { ...marked?.overlay, ...Object.fromEntries(hidden.map((file) => [file, ''])) } }),
  );
  return path;
}
