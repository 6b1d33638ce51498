// A report is true of one tree, with one set of installed packages.

import { join } from 'node:path';
import type { Check } from '../../checks/checker.ts';
import { NoReport } from '../../checks/run.ts';
import { RUNNERS } from '../../runners/list.ts';
import type { Context } from '../../sessions/context.ts';
import { trySnapshot } from '../../sessions/snapshots.ts';
import { digest } from '../../system/digest.ts';
import { modifiedAt } from '../../system/files.ts';
import { ancestors } from '../../system/paths.ts';
import { type Entry, type FileChange, identity, statOf } from '../../workspace/entry.ts';
import { type Snapshot, walkSnapshot } from '../../workspace/snapshots/snapshot.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { isCode } from '../plan/relevance.ts';

export interface TreeState {
  snapshot: Snapshot;
  /** Each file and link. Its stamp moves even if the same bytes are written back. */
  files: Map<string, { entry: Entry; stamp?: string }>;
}

/** Throws `NoReport` for a tree past the limits. */
export async function lookAtTree(context: Context, workspace: Workspace): Promise<TreeState> {
  const snapshot = await trySnapshot(context, workspace);
  if (!snapshot) throw new NoReport('blind', 'the project is too large: set ignore in keepgreen.json');
  const files: TreeState['files'] = new Map();
  for (const [path, { entry }] of walkSnapshot(context.blobs, workspace.root, snapshot)) {
    const stats = entry && entry.kind !== 'folder' && statOf(path);
    // Not the change time, which moves when a test run beside the check resets the access time.
    if (stats) files.set(path, { entry, stamp: `${identity(entry)} ${stats.ino} ${Math.round(stats.mtimeMs)}` });
  }
  return { snapshot, files };
}

/** Equal for trees of equal content. `undone` is left out of it. */
export function contentId({ files }: TreeState, undone: readonly FileChange[] = []): string {
  const entries = new Map([...files].map(([path, { entry }]) => [path, entry]));
  for (const { path, before } of undone) entries.set(path, before);
  const present = [...entries].filter(([, { kind }]) => kind !== 'absent' && kind !== 'folder');
  return digest(
    present
      .map(([path, entry]) => `${path}\0${identity(entry)}`)
      .sort()
      .join('\0'),
  );
}

/** Whether code was written between two looks. A log or report that a check itself writes does not count. */
export function wasDisturbed(from: TreeState, to: TreeState, check: Check, changed: readonly FileChange[]): boolean {
  const matters = (path: string): boolean =>
    isCode(path) ||
    (check.checker.kind !== 'command' && from.files.has(path)) ||
    changed.some((one) => one.path === path);
  return [...from.files.keys(), ...to.files.keys()].some(
    (path) => from.files.get(path)?.stamp !== to.files.get(path)?.stamp && matters(path),
  );
}

/** Moves when packages are installed or removed for the project in `dir`. */
export function installStamp(dir: string, top: string): string {
  const paths = ancestors(dir, top).flatMap((folder) => [
    join(folder, 'node_modules'),
    ...RUNNERS.flatMap((runner) => runner.installStamps?.(folder) ?? []),
  ]);
  return paths.map(modifiedAt).join();
}
