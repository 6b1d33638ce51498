import { isProse } from '../../runners/shared/prose.ts';
import type { Context } from '../../sessions/context.ts';
import { trySnapshot } from '../../sessions/snapshots.ts';
import { changesBetween, type Snapshot } from '../../workspace/snapshots/snapshot.ts';
import type { Workspace } from '../../workspace/workspace.ts';

/** Gives the test of whether the files on disk are still those of a snapshot, prose aside. */
export async function matchingDisk(context: Context, workspace: Workspace): Promise<(then?: Snapshot) => boolean> {
  const now = await trySnapshot(context, workspace);
  return (then) =>
    then === now || !!changesBetween(context.blobs, workspace.root, then, now)?.every(({ path }) => isProse(path));
}
