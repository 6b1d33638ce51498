// Decides who may run a project's code in a worktree. Nobody cancels anything: background work sees that the worktree
// is reserved, gives way after the test in hand, and goes on once it is free again.
// Hooks, pi, MCP servers and commands are separate processes, so all that it goes by is on disk.

import { setTimeout as delay } from 'node:timers/promises';
import type { Context } from '../sessions/context.ts';
import { digest } from '../system/digest.ts';
import { repositoryOf } from '../workspace/git.ts';
import { hasLock, isLocked, lockAll } from '../workspace/state/file-lock.ts';
import type { Store } from '../workspace/state/store.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { pendingChange } from '../workspace/writing/journal.ts';

const POLL_MS = 15;

/** Whether someone waits for the worktree: a holder of its lock, or an agent's call that has no verdict yet. */
export function isReserved({ calls }: Context, { root, store }: Workspace): boolean {
  // After a crash the old bytes may be on disk, until the next call puts that right.
  return isLocked(store) || pendingChange(store) !== undefined || calls.haveReserved(root);
}

/** For whoever has just reserved the worktree. It also ends the runs of a worker that was killed. */
export async function waitUntilQuiet(workspace: Workspace): Promise<void> {
  const turn = turnOf(workspace);
  if (!hasLock(turn)) return;
  const release = await lockAll([turn]);
  await release();
}

/**
 * Runs a task of background work once nothing else runs in the worktree. If it has to give way, it is begun again later.
 * Gives nothing if it `isWanted` no longer.
 */
export async function runWhenFree<T>(
  context: Context,
  workspace: Workspace,
  isWanted: () => boolean,
  task: (context: Context) => Promise<T>,
): Promise<T | undefined> {
  for (; isWanted(); await delay(POLL_MS)) {
    if (isReserved(context, workspace) || isLocked(turnOf(workspace))) continue;
    const release = await lockAll([turnOf(workspace)]);
    const givingWay = new AbortController();
    const look = (): void => void ((isReserved(context, workspace) || !isWanted()) && givingWay.abort());
    const timer = setInterval(look, POLL_MS);
    try {
      // Whoever reserves looks at the turn afterwards, so one of us two sees the other.
      look();
      if (!givingWay.signal.aborted) return await task({ ...context, began: Date.now(), endSignal: givingWay.signal });
    } catch (error) {
      if (!givingWay.signal.aborted) throw error;
    } finally {
      clearInterval(timer);
      await release();
    }
  }
  return undefined;
}

/** Waits until nobody has reserved the worktree for `ms`. False if that `isWanted` no longer. */
export async function staysFree(
  context: Context,
  workspace: Workspace,
  isWanted: () => boolean,
  ms: number,
): Promise<boolean> {
  for (let freeSince = Date.now(); isWanted(); await delay(POLL_MS)) {
    if (isReserved(context, workspace)) freeSince = Date.now();
    if (Date.now() - freeSince >= ms) return true;
  }
  return false;
}

/** Waits until no other worktree of the repository runs anything in this way. */
export async function runAlone<T>({ home }: Context, { root }: Workspace, run: () => Promise<T>): Promise<T> {
  const release = await lockAll([home.within('services', digest(repositoryOf(root)))]);
  return run().finally(release);
}

/** Its lock is held by the one background task that is running. */
export function turnOf({ store }: Workspace): Store {
  return store.within('turn');
}
