// The build reads every source. One that goes only into programs which no test starts is not reached.

import { existsSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { attempt } from '../../system/errors.ts';
import { readText } from '../../system/files.ts';
import type { Unreached } from '../runner.ts';
import { showsReads, watchReads } from '../shared/access-times.ts';
import type { Build } from './build.ts';

/** Call it after the build. The function that it returns gives those of `sources` whose programs have not run since. */
export function watchPrograms(
  root: string,
  { folder, configuration = '' }: Build,
  sources: readonly string[],
): () => Unreached[] {
  // Each line is the folder of one target's object files.
  const targets = readText(join(folder, 'CMakeFiles', 'TargetDirectories.txt'))
    .split(/\r?\n/)
    .filter(Boolean);
  const watched = sources.flatMap((path) => {
    const objectIn = (target: string): string =>
      join(target, configuration, relative(join(root, relative(folder, join(target, '../..'))), path));
    const own = targets.filter((target) => ['.o', '.obj'].some((suffix) => existsSync(objectIn(target) + suffix)));
    const programs = own.map((target) => join(target, '../..', configuration, basename(target, '.dir')));
    // A library has no file of its target's name, and may be linked into any test.
    const areKnown = programs.length > 0 && programs.every((program) => attempt(() => showsReads(program)));
    return areKnown ? { path, programs } : [];
  });
  const readSince = watchReads(watched.flatMap(({ programs }) => programs));
  return () => {
    const run = new Set(readSince());
    const unrun = watched.filter(({ programs }) => !programs.some((program) => run.has(program)));
    return unrun.map(({ path }) => ({ path, why: 'no test runs its program', isCertain: true }));
  };
}
