import type { Settings } from '../workspace/settings.ts';
import { TreeTooLarge } from '../workspace/snapshots/scan.ts';
import type { Snapshot } from '../workspace/snapshots/snapshot.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type Context, settingsIn } from './context.ts';

/** Nothing, if the tree is past the limits. */
export async function trySnapshot(
  context: Context,
  workspace: Workspace,
  settings?: Settings,
): Promise<Snapshot | undefined> {
  try {
    return await takeSnapshot(context, workspace, settings);
  } catch (error) {
    if (error instanceof TreeTooLarge) return undefined;
    throw error;
  }
}

/** Throws `TreeTooLarge` past the limits. */
export function takeSnapshot(
  context: Context,
  workspace: Workspace,
  { ignore }: Settings = settingsIn(context, workspace, workspace.root),
): Promise<Snapshot> {
  return workspace.snapshot({ env: context.env, ignore, watch: context.warmProcesses !== undefined });
}
