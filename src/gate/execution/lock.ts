import { measureFiles } from '../../history/measures.ts';
import { saveRecord } from '../../history/recording.ts';
import { composeRecovery } from '../../report/verdict.ts';
import { turnOf, waitUntilQuiet } from '../../scheduling/scheduler.ts';
import { type Context, readerOf } from '../../sessions/context.ts';
import { addUntested } from '../../sessions/progress.ts';
import { Session } from '../../sessions/session.ts';
import { isWithin } from '../../system/paths.ts';
import { ANCESTORS_VARIABLE } from '../../system/process-tree.ts';
import type { FileChange } from '../../workspace/entry.ts';
import { isHeldByAncestor, isLocked, lockAll } from '../../workspace/state/file-lock.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { type Interrupted, Journal, pendingChange } from '../../workspace/writing/journal.ts';

/** The right to write some workspaces' files, and to run their tests. */
export interface Lock {
  workspaces: readonly Workspace[];
  journal: Journal;
  /** The time that tests have run under it. */
  spent: { ms: number };
  /** What this very call had written, if it is being sent again after a crash. It is on disk. */
  written?: FileChange[];
}

/** This call comes from a test that the gate is running, in the same workspace. */
export class NestedCall extends Error {}

/** Runs `work` under the workspaces' locks, once background work has given way, and what a crash left is put right. */
export async function withLock<T>(
  context: Context,
  workspaces: readonly Workspace[],
  work: (lock: Lock) => T | Promise<T>,
): Promise<T> {
  const stores = workspaces.map(({ store }) => store);
  if ([...stores, ...workspaces.map(turnOf)].some((store) => isHeldByAncestor(store, context.env[ANCESTORS_VARIABLE])))
    throw new NestedCall();
  const release = await lockAll(stores);
  try {
    for (const workspace of workspaces) await waitUntilQuiet(workspace);
    const owner = { change: context.changeId, session: context.session.id };
    return await Journal.open(stores, context.blobs, owner, {
      onInterrupted: (interrupted) => tellOfInterrupted(context, interrupted),
      work: (journal, written) => work({ workspaces, journal, written, spent: { ms: 0 } }),
    });
  } finally {
    await release();
  }
}

/** For calls that take no lock: they too must not find, or show the agent, what a crash left half done. */
export async function recoverIfAbandoned(context: Context): Promise<void> {
  const { here, changeId } = context;
  const unfinished = pendingChange(here.store);
  if (unfinished && unfinished !== changeId && !isLocked(here.store)) await withLock(context, [here], () => {});
}

/** The change gets a record, so that its ref can fetch it and its own call, if that is sent again, finds it. */
function tellOfInterrupted(context: Context, { change: id, session: sessionId, files, isOnDisk }: Interrupted): void {
  const session = sessionId === undefined ? context.session : new Session(context.home, sessionId);
  const verdict = composeRecovery({ id, isOnDisk, files: measureFiles(context.blobs, files) }, readerOf(context));
  const place = isOnDisk ? 'disk' : 'shelf';
  saveRecord({ ...context, session }, { verdict, files, source: 'edit', place, wasInterrupted: true });
  if (isOnDisk) session.update((state) => addUntested(state, { id, at: context.began, files }));
  context.session.inbox.putText(verdict.text);
  if (session.id !== context.session.id) session.inbox.putText(verdict.text);
}

export function mayWrite({ workspaces }: Lock, files: readonly FileChange[]): boolean {
  return files.every(({ path }) => workspaces.some(({ root }) => isWithin(root, path)));
}
