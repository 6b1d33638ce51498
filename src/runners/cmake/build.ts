// CTest builds nothing, so each run starts with a build.

import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { entriesOf, readText } from '../../system/files.ts';
import { launch, type Output, SAFE_TO_INTERRUPT } from '../reporting/run.ts';
import type { Job } from '../runner.ts';

export interface Build extends Output {
  folder: string;
  /** What was built, under a generator that has several configurations in one folder. */
  configuration?: string;
  /** The targets that did not compile or link. */
  failed: string[];
}

const FAILED_TARGET = /(?:\*\*\* \[.*|^FAILED: .*)CMakeFiles\/([^/]+)\.dir\/|^FAILED: (?:\[.*\] )?(?:\S*\/)?(\S+)/;

/** In the user's own build folder, which has their options, or else in one of ours. It goes on past errors. */
export async function build(root: string, job: Job): Promise<Build> {
  const folder = ownBuildFolder(root) ?? join(job.cache, 'build');
  const cmake = (...args: string[]): Promise<Output> =>
    launch(root, { env: {}, argv: ['cmake', ...args] }, job, SAFE_TO_INTERRUPT);
  if (!existsSync(join(folder, 'CTestTestfile.cmake'))) {
    const output = await cmake('-S', root, '-B', folder, '-DBUILD_TESTING=ON');
    if (output.exit.ended !== 'exited' || output.exit.code !== 0) return { ...output, folder, failed: [] };
  }
  const goOn = existsSync(join(folder, 'build.ninja'))
    ? ['-k', '0']
    : existsSync(join(folder, 'Makefile'))
      ? ['-k']
      : [];
  const [, configuration] =
    /^CMAKE_CONFIGURATION_TYPES:\w+=(\w+)/m.exec(readText(join(folder, 'CMakeCache.txt'))) ?? [];
  const chosen = configuration ? ['--config', configuration] : [];
  const output = await cmake('--build', folder, ...chosen, '--parallel', `${availableParallelism()}`, '--', ...goOn);
  const failed = output.lines.flatMap((line) => FAILED_TARGET.exec(line)?.slice(1).find(Boolean) ?? []);
  return { ...output, folder, configuration, failed: [...new Set(failed)] };
}

function ownBuildFolder(root: string): string | undefined {
  const inside = (dir: string): string[] =>
    entriesOf(dir).flatMap((entry) => (entry.isDirectory() ? join(dir, entry.name) : []));
  return [root, join(root, 'build'), join(root, 'out', 'build')]
    .flatMap(inside)
    .filter((folder) => existsSync(join(folder, 'CTestTestfile.cmake')))
    .find((folder) => readText(join(folder, 'CMakeCache.txt')).includes(`CMAKE_HOME_DIRECTORY:INTERNAL=${root}\n`));
}
