// Runs one check, in the project or in a copy of it.

import { basename, join, relative } from 'node:path';
import { type Check, checkKey, commandOf, type Report } from '../../checks/checker.ts';
import { NoReport, runCheck } from '../../checks/run.ts';
import { whileRunning } from '../../scheduling/running.ts';
import { type Context, deadlineOf } from '../../sessions/context.ts';
import { maskFor } from '../../sessions/masks.ts';
import { digest } from '../../system/digest.ts';
import { isWithin } from '../../system/paths.ts';
import { type Environment, type Exit, runProgram } from '../../system/process.ts';
import { type FileChange, statOf } from '../../workspace/entry.ts';
import { MAX_TIMEOUT_SECONDS } from '../../workspace/settings.ts';
import type { Snapshot } from '../../workspace/snapshots/snapshot.ts';
import { withChecksCopy } from '../../workspace/state/scratch.ts';
import type { WorkspaceView } from '../../workspace/view.ts';
import { copyTree } from '../../workspace/writing/copy.ts';
import { refusalOf } from '../execution/refusal.ts';
import { withJob } from '../execution/with-job.ts';

/** A check reads the whole project, where a test run is a selection. */
const BUDGETS_PER_CHECK = 4;
/** Inside a git hook these are set, and would lead from a copy to the project's own repository. */
const GIT_LOCATION = /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY)$/;

/** Runs the check on the files as they are on disk, of which `snapshot` was just taken. Throws `NoReport`. */
export function checkNow(context: Context, view: WorkspaceView, check: Check, snapshot: Snapshot): Promise<Report> {
  return check.checker.writesFiles?.(check, view)
    ? checkCopy(context, view, check, snapshot, [])
    : runAt(context, view, check, view.top);
}

/** Runs the check in a copy in which each of `files` is at its `after`. Throws `NoReport`. */
export async function checkCopy(
  context: Context,
  view: WorkspaceView,
  check: Check,
  snapshot: Snapshot,
  files: readonly FileChange[],
): Promise<Report> {
  return withChecksCopy(view.workspace.store, async (folder) => {
    const top = join(folder.make(), basename(view.top));
    if (!copyTree(context.blobs, view.top, snapshot, files, top, { withBuildOutput: true }))
      throw new NoReport('blind', 'the project is too large to copy');
    if (statOf(join(view.top, '.git'))) await makeRepository(top, withoutGitLocation(context.env));
    const isThere = statOf(join(top, relative(view.top, check.dir)));
    return isThere ? await runAt(context, view, check, top) : { diagnostics: [] };
  });
}

async function runAt(context: Context, view: WorkspaceView, check: Check, top: string): Promise<Report> {
  const { workspace } = view;
  const refusal = await refusalOf(context, workspace);
  if (refusal) throw new NoReport('refused', refusal);
  const cache = workspace.store.within('cache', 'checks', digest(`${top} ${checkKey(check)}`));
  const seconds = Math.min(BUDGETS_PER_CHECK * view.settings(check.dir).timeoutSeconds, MAX_TIMEOUT_SECONDS);
  const limitMs = Math.min(seconds * 1000, deadlineOf(context) - Date.now());
  return withJob(context, { view, dir: check.dir, cache, copy: top === view.top ? undefined : top }, limitMs, (job) => {
    const mask = maskFor({ top: view.top, dir: check.dir }, context.env, job.env);
    const pathOf = (path: string): string => (isWithin(view.top, path) ? join(top, relative(view.top, path)) : path);
    return whileRunning(workspace, { kind: 'check', command: mask(commandOf(check)) }, () =>
      runCheck(check, { ...job, env: withoutGitLocation(job.env), view, top, pathOf, mask }),
    );
  });
}

/** Checks ask git for their files, and many tools obey `.gitignore` only inside a repository. */
async function makeRepository(cwd: string, env: Environment): Promise<void> {
  const git = (...args: string[]): Promise<Exit> =>
    runProgram({ file: 'git', args: ['-c', 'core.fsmonitor=false', ...args], cwd, env });
  await git('init', '--quiet', '--template=');
  // Named outright, since git would otherwise go on to any repository that holds the state folder.
  await git('--git-dir=.git', 'add', '--intent-to-add', '.');
}

function withoutGitLocation(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !GIT_LOCATION.test(name)));
}
