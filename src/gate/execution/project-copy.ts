import { basename, join, relative } from 'node:path';
import type { Suite } from '../../runners/runner.ts';
import type { Context } from '../../sessions/context.ts';
import { trySnapshot } from '../../sessions/snapshots.ts';
import { isWithin } from '../../system/paths.ts';
import type { FileChange } from '../../workspace/entry.ts';
import { Tree } from '../../workspace/snapshots/tree.ts';
import { withScratch } from '../../workspace/state/scratch.ts';
import { WorkspaceView } from '../../workspace/view.ts';
import { copyTree } from '../../workspace/writing/copy.ts';
import type { Station } from '../plan/test-plan.ts';

/** A suite in a copy of its workspace. */
export interface Twin {
  suite: Suite;
  /** Where a file of the workspace lies in the copy. */
  pathOf(original: string): string;
}

/** Gives `use` a twin in which each of `files` is at its `after`. Nothing, if no twin can be made. */
export async function withTwin<T>(
  context: Context,
  { docket, case: { runner, dir, suite: original } }: Station,
  files: readonly FileChange[],
  use: (twin: Twin) => Promise<T>,
): Promise<T | undefined> {
  const { blobs, env, home } = context;
  const { root } = docket.workspace;
  const snapshot = await trySnapshot(context, docket.workspace);
  return withScratch(home, async (scratch) => {
    const target = join(scratch.make(), 'copy', basename(root));
    const pathOf = (path: string): string => (isWithin(root, path) ? join(target, relative(root, path)) : path);
    if (!snapshot || !copyTree(blobs, root, snapshot, files, target)) return undefined;
    const tree = new Tree(target, scratch, blobs);
    await tree.snapshot({ env, ignore: [], watch: false });
    const overlay = new Map([...docket.view.overlay].map(([path, entry]) => [pathOf(path), entry]));
    const suites = runner.detect(pathOf(dir), new WorkspaceView({ root: target, tree }, env, blobs, overlay));
    const suite = suites.find((one) => one.root === pathOf(original.root));
    return suite && use({ suite, pathOf });
  });
}
