import { moveRecords } from '../../history/records.ts';
import { describeRecovery } from '../../report/sentences.ts';
import { audienceOf, type Context } from '../../sessions/context.ts';
import { TREE_MARK } from '../../system/process-tree.ts';
import { isHeldByAncestor, isLocked, lockAll } from '../../workspace/state/file-lock.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { Journal, type Recovery, unfinishedChange } from '../../workspace/writing/journal.ts';

/** The right to write some workspaces' files, and to run their tests. */
export interface Lock {
  workspaces: readonly Workspace[];
  journal: Journal;
  mark: string;
  /** What was left of this very call, if it is being sent again after a crash. */
  interrupted?: Recovery;
}

/** This call comes from a test that the gate is running, in the same workspace. */
export class NestedCall extends Error {}

/** Runs `work` under the workspaces' locks, after completing whatever a crash left undone in them. */
export async function withLock<T>(
  context: Context,
  workspaces: readonly Workspace[],
  work: (lock: Lock) => T | Promise<T>,
): Promise<T> {
  const stores = workspaces.map(({ store }) => store);
  if (stores.some((store) => isHeldByAncestor(store, context.env[TREE_MARK]))) throw new NestedCall();
  const { mark, release } = await lockAll(stores);
  try {
    const journal = new Journal(stores, context.blobs);
    const recoveries = journal.recover();
    const interrupted = recoveries.find(({ change }) => change === context.changeId);
    for (const { change, phase, files, conflicts } of recoveries.filter((recovery) => recovery !== interrupted)) {
      // It may have been shelved for a revert that never finished.
      if (phase !== 'writing') moveRecords(context.home, [change], 'disk');
      const paths = files.map(({ path }) => path);
      context.session.notify(
        describeRecovery({ isOnDisk: phase !== 'writing', paths, conflicts }, audienceOf(context)),
      );
    }
    return await work({ workspaces, journal, mark, interrupted });
  } finally {
    await release();
  }
}

/** For calls that take no lock: they too must not find, or show the agent, what a crash left half done. */
export async function recoverIfAbandoned(context: Context): Promise<void> {
  const { here, changeId } = context;
  const unfinished = unfinishedChange(here.store);
  if (unfinished && unfinished !== changeId && !isLocked(here.store)) await withLock(context, [here], () => {});
}
