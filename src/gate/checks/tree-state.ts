// A report counts only if the files stayed as they were while the check ran.

import type { Check } from '../../checks/checker.ts';
import { NoReport } from '../../checks/run.ts';
import type { Context } from '../../sessions/context.ts';
import { trySnapshot } from '../../sessions/snapshots.ts';
import { type FileChange, identity, statOf } from '../../workspace/entry.ts';
import { type Snapshot, walkSnapshot } from '../../workspace/snapshots/snapshot.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { isCode } from '../plan/relevance.ts';

export interface TreeState {
  snapshot: Snapshot;
  /** A stamp for each file and link, which moves even if the same bytes are written back. */
  files: Map<string, string>;
}

/** Throws `NoReport` for a tree past the limits. */
export async function lookAtTree(context: Context, workspace: Workspace): Promise<TreeState> {
  const snapshot = await trySnapshot(context, workspace);
  if (!snapshot) throw new NoReport('blind', 'the project is too large: set ignore in keepgreen.json');
  const files: TreeState['files'] = new Map();
  for (const [path, { entry }] of walkSnapshot(context.blobs, workspace.root, snapshot)) {
    const stats = entry && entry.kind !== 'folder' && statOf(path);
    if (stats) files.set(path, `${identity(entry)} ${stats.ino} ${Math.round(stats.mtimeMs)}`);
  }
  return { snapshot, files };
}

/** Whether code was written between two looks. A log or report that a check itself writes does not count. */
export function wasDisturbed(from: TreeState, to: TreeState, check: Check, changed: readonly FileChange[]): boolean {
  const matters = (path: string): boolean =>
    isCode(path) ||
    (check.checker.kind !== 'command' && from.files.has(path)) ||
    changed.some((one) => one.path === path);
  return [...from.files.keys(), ...to.files.keys()].some(
    (path) => from.files.get(path) !== to.files.get(path) && matters(path),
  );
}
