// A tool that we cannot see into has mostly left the files alone. The tree from before the work shows whether it has.

import type { Context } from '../../sessions/context.ts';
import type { Step, Work } from '../../sessions/session.ts';
import { trySnapshot } from '../../sessions/snapshots.ts';
import { findWorkspaceRoot } from '../../workspace/root.ts';
import { type TreeId, treeIdOf } from '../../workspace/snapshots/snapshot.ts';
import { netSteps } from '../capture/net-steps.ts';

/** Call it while the agent has no open work. */
export async function noteTreeBeforeWork(context: Context): Promise<void> {
  const { steps, unjudged } = context.session.read();
  if (steps.length + unjudged.length > 0 || !findWorkspaceRoot(context.cwd)) return;
  const treeBeforeWork = await treeWithout(context, []);
  context.session.update(() => ({ treeBeforeWork }));
}

/** Drops the calls of unknown tools, if the judged steps account for every changed file. */
export async function dropHarmlessTools(context: Context): Promise<void> {
  const { here, session } = context;
  const { steps, unjudged, treeBeforeWork } = session.read();
  const isToolHere = ({ root, areOnlyTools }: Work['unjudged'][number]): boolean =>
    !!areOnlyTools && root === here.root;
  if (treeBeforeWork === undefined || !unjudged.some(isToolHere)) return;
  if (treeBeforeWork === (await treeWithout(context, steps)))
    session.update((state) => ({ unjudged: state.unjudged.filter((one) => !isToolHere(one)) }));
}

async function treeWithout(context: Context, steps: readonly Step[]): Promise<TreeId | undefined> {
  const snapshot = await trySnapshot(context, context.here);
  return snapshot && treeIdOf(context.blobs, context.here.root, snapshot, netSteps(context, steps).change.files);
}
