import { constants, copyFileSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import ignore from 'ignore';
import { onExit } from 'signal-exit';
import { ancestors, relativePosix } from '../../system/paths.ts';
import type { Job } from '../runner.ts';
import type { Project } from './project.ts';

/**
 * Cargo cannot run without writing a Cargo.lock. Where that would be a new file in `git status`, it is there for the
 * run only, and is kept outside between runs so that the dependencies are not resolved anew each time.
 */
export async function withoutStrayLockfile<T>(project: Project, job: Job, run: () => Promise<T>): Promise<T> {
  const lockfile = join(project.root, 'Cargo.lock');
  if (existsSync(lockfile) || isIgnored(project, lockfile)) return run();
  const kept = join(job.cache, 'Cargo.lock');
  if (existsSync(kept)) copyFileSync(kept, lockfile, constants.COPYFILE_EXCL);
  const takeOut = (): void => {
    if (!existsSync(lockfile)) return;
    copyFileSync(lockfile, kept);
    rmSync(lockfile, { force: true });
  };
  const forget = onExit(takeOut, { alwaysLast: true });
  try {
    return await run();
  } finally {
    forget();
    takeOut();
  }
}

function isIgnored({ root, view }: Project, path: string): boolean {
  return ancestors(root, view.top).some((dir) =>
    ignore()
      .add(view.read(join(dir, '.gitignore')) ?? '')
      .ignores(relativePosix(dir, path)),
  );
}
