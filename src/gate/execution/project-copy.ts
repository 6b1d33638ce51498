// Where the project itself must not be written, other bytes are tried in a copy of it.

import { basename, join, relative } from 'node:path';
import type { Run } from '../../runners/runner.ts';
import { watchReads } from '../../runners/shared/access-times.ts';
import type { Context } from '../../sessions/context.ts';
import { trySnapshot } from '../../sessions/snapshots.ts';
import { messageOf } from '../../system/errors.ts';
import { isWithin } from '../../system/paths.ts';
import { type Entry, type FileChange, readEntry } from '../../workspace/entry.ts';
import { Tree } from '../../workspace/snapshots/tree.ts';
import { withScratch } from '../../workspace/state/scratch.ts';
import { WorkspaceView } from '../../workspace/view.ts';
import { Workspace } from '../../workspace/workspace.ts';
import { copyTree } from '../../workspace/writing/copy.ts';
import { removeBytecode } from '../../workspace/writing/disk.ts';
import { isCode } from '../plan/relevance.ts';
import type { PlannedSuite } from '../plan/test-plan.ts';
import { type RunRequest, runSuiteOfCopy } from './jobs.ts';

export interface RunInCopy {
  run: Run;
  /** Those of the request's `traced` files whose copies no test reached. */
  unreached?: string[];
  /** What the run left of each of the files in the copy, by the original's path. */
  entries: Map<string, Entry>;
}

/** Runs the suite in a copy in which each of `files` is at its `after`. */
export async function runInCopy(
  context: Context,
  planned: PlannedSuite,
  files: readonly FileChange[],
  request: RunRequest,
): Promise<RunInCopy> {
  const { blobs, env, home } = context;
  const { root } = planned.workspace;
  const failed = (reason: string): RunInCopy => ({ run: { ended: 'unstarted', reason }, entries: new Map() });
  const snapshot = await trySnapshot(context, planned.workspace);
  return withScratch(home, async (scratch) => {
    const target = join(scratch.make(), 'copy', basename(root));
    const pathOf = (path: string): string => (isWithin(root, path) ? join(target, relative(root, path)) : path);
    try {
      if (!snapshot || !copyTree(blobs, root, snapshot, files, target))
        return failed('the project is too large to copy');
    } catch (error) {
      return failed(messageOf(error));
    }
    const overlay = new Map([...planned.view.overlay].map(([path, entry]) => [pathOf(path), entry]));
    const view = new WorkspaceView(
      new Workspace(target, scratch, new Tree(target, scratch, blobs)),
      env,
      blobs,
      overlay,
    );
    const suite = planned.runner
      .detect(pathOf(planned.dir), view)
      .find((one) => one.root === pathOf(planned.suite.root));
    if (!suite) return failed('the copy has no such suite');

    // An absolute path that no runner has redirected leads the copy's tests back to the project's own code.
    // Watching for that touches the originals, which restarts a development server. A caller that asks for `traced`
    // files learns the same from `unreached`, so nothing is watched for it.
    const watched = request.traced ? [] : files;
    const originals = watched.map(({ path }) => path).filter((path) => isWithin(root, path) && isCode(path));
    for (const path of originals) removeBytecode(path);
    const readSince = watchReads(originals);
    const run = await runSuiteOfCopy(context, planned, suite, request, pathOf);
    if (readSince().length > 0) return failed("the copy ran the project's own code");
    const missed = run.ended === 'unstarted' ? [] : (run.unreached ?? []).map(({ path }) => path);
    const unreached = request.traced?.filter((path) => missed.includes(pathOf(path)));
    return { run, unreached, entries: new Map(files.map(({ path }) => [path, readEntry(blobs, pathOf(path))])) };
  });
}
