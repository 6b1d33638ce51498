// `go test` links anew in every run, unless the file that -o names is up to date. Go itself checks that.

import { linkSync, renameSync, utimesSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { digest } from '../../../system/digest.ts';
import { attempt } from '../../../system/errors.ts';
import type { Job, Unit } from '../../runner.ts';
import { keepNewest } from '../../shared/newest-files.ts';
import { type Project, setsFlag } from '../project.ts';
import type { MarkedBuild } from './marked-build.ts';

export interface BorrowedProgram {
  flags: string[];
  /** Call it only if Go came to its end: a program that was half written may look up to date. */
  giveBack(): void;
}

/** Enough for the old and the new bytes of a few packages. */
const KEPT_PROGRAMS = 6;

/** The test program that was last linked from these files, if there is one, and a place for it. */
export function borrowProgram(project: Project, unit: Unit, { overlay }: MarkedBuild, job: Job): BorrowedProgram {
  const dir = join(job.cache, 'programs');
  const kept = join(dir, digest(JSON.stringify([unit, overlay])));
  const inUse = join(job.scratch(), `${basename(resolve(project.root, unit))}.test`);
  // Go removes a stale program before it writes the new one, so a run that is cut off leaves the kept one whole.
  attempt(() => linkSync(kept, inUse));
  return {
    // With -o, Go would link the symbols for a debugger too.
    flags: [`-o=${inUse}`, ...(setsFlag(project, job, 'ldflags') ? [] : ['-ldflags=-s -w'])],
    giveBack() {
      keepNewest(dir, KEPT_PROGRAMS);
      attempt(() => {
        renameSync(inUse, kept);
        utimesSync(kept, new Date(), new Date());
      });
    },
  };
}
