import type { Context } from '../../sessions/context.ts';
import type { Entry } from '../../workspace/entry.ts';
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
