import { basename } from 'node:path';
import type { Context } from '../../sessions/context.ts';
import { isRunning } from '../../sessions/open-calls.ts';
import { isWithin } from '../../system/paths.ts';
import { type Entry, type FileChange, isSame, readEntry } from '../../workspace/entry.ts';
import { SETTINGS_FILE } from '../../workspace/settings.ts';
import { compareSnapshots, type Snapshot } from '../../workspace/snapshots/snapshot.ts';
import { pinnedEntries } from '../../workspace/state/pins.ts';
import { WorkspaceView } from '../../workspace/view.ts';
import type { Workspace } from '../../workspace/workspace.ts';

/** The workspace with every pinned file as it was, and with `overlay` for the others. */
export function pinnedView(
  { env, blobs }: Context,
  workspace: Workspace,
  overlay: readonly [string, Entry][] = [],
): WorkspaceView {
  return new WorkspaceView(workspace, env, blobs, new Map([...overlay, ...pinnedEntries(workspace, blobs)]));
}

/** The settings as they were before an agent's calls that have no verdict yet, such as the one that is calling us. */
export function unjudgedSettings({ calls, blobs }: Context, { root }: Workspace, now?: Snapshot): [string, Entry][] {
  const isSettings = ({ path }: FileChange): boolean => basename(path) === SETTINGS_FILE && isWithin(root, path);
  const isOnDisk = (path: string, entry: Entry): boolean => isSame(entry, readEntry(blobs, path));
  const changes = calls.all().flatMap((call) => {
    if (call.ended !== undefined)
      return call.files.filter((file) => isSettings(file) && isOnDisk(file.path, file.after));
    if (!call.callsKeepgreen || !isRunning(call)) return [];
    const then = call.areas.find((area) => area.root === root)?.snapshot;
    return [...call.files, ...(then && now ? compareSnapshots(blobs, root, then, now) : [])];
  });
  return changes
    .filter((file) => isSettings(file) && !isOnDisk(file.path, file.before))
    .toReversed()
    .map(({ path, before }) => [path, before]);
}
