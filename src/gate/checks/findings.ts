// What one check says of a change: its report on the tree as it is, less that on the tree before.

import { z } from 'zod';
import { introducedIn, isClean, isIncomplete } from '../../checks/changes/comparison.ts';
import { type Check, checkKey, type Report } from '../../checks/checker.ts';
import { NoReport } from '../../checks/run.ts';
import { type CheckFindings, type CheckObstacle, diagnosticSchema } from '../../model/checks.ts';
import { ignoredInputsOf } from '../../results/inputs.ts';
import { ResultStore } from '../../results/result-store.ts';
import type { Context } from '../../sessions/context.ts';
import { messageOf } from '../../system/errors.ts';
import { reverse } from '../../workspace/entry.ts';
import { type Snapshot, treeIdOf } from '../../workspace/snapshots/snapshot.ts';
import { isCode } from '../plan/relevance.ts';
import type { CheckPlan } from './plan.ts';
import { checkCopy, checkNow } from './sites.ts';
import { lookAtTree, wasDisturbed } from './tree-state.ts';

export interface Checked extends CheckFindings {
  /** The tree of which it is true. Absent if the check gave no report. */
  snapshot?: Snapshot;
  /** It has nothing to say, not even of older code. */
  isClean?: boolean;
}

/** The tree as it is, and where the check's reports are kept. */
interface Checking {
  snapshot: Snapshot;
  reports: ResultStore<Report>;
}

const reportSchema = z.object({
  diagnostics: z.array(diagnosticSchema),
  listed: z.array(diagnosticSchema).optional(),
  failure: z.string().optional(),
  isPartial: z.boolean().optional(),
});

/** With `confirm`, a remembered report can clear the change, but cannot blame it. Never throws. */
export async function findIntroduced(
  context: Context,
  plan: CheckPlan,
  check: Check,
  { confirm }: { confirm: boolean },
): Promise<Checked> {
  try {
    const { workspace } = plan.view;
    const tree = await lookAtTree(context, workspace);
    // Generated types, which git ignores, decide a report too.
    const name = [checkKey(check), ignoredInputsOf(workspace, isCode)];
    const reports = new ResultStore(context, workspace, { dir: check.dir, name }, reportSchema);
    const id = treeIdOf(context.blobs, workspace.root, tree.snapshot);
    const known = reports.find(id);
    const recalled = known && (await compare(context, plan, check, { snapshot: tree.snapshot, reports }, known));
    if (recalled && !(confirm && recalled.introduced.length > 0)) return recalled;

    const report = await checkNow(context, plan.view, check, tree.snapshot);
    if (wasDisturbed(tree, await lookAtTree(context, workspace), check, plan.files))
      throw new NoReport('changed-meanwhile', 'files changed while it ran');
    reports.keep(id, report);
    return await compare(context, plan, check, { snapshot: tree.snapshot, reports }, report);
  } catch (error) {
    return { introduced: [], obstacles: plan.replaced.includes(check) ? [] : [obstacleFrom(error, check)] };
  }
}

export function obstacleFrom(error: unknown, { tool }: Pick<Check, 'tool'>): CheckObstacle {
  return { kind: error instanceof NoReport ? error.kind : 'own-fault', tool, reason: messageOf(error) };
}

async function compare(
  context: Context,
  plan: CheckPlan,
  check: Check,
  checking: Checking,
  now: Report,
): Promise<Checked> {
  const { snapshot } = checking;
  if (isClean(now)) return { snapshot, introduced: [], obstacles: [], isClean: true };
  const before = await baseline(context, plan, check, checking);
  // A check that the change took away may have lost its settings too, and then fails for that alone.
  const isReplaced = plan.replaced.includes(check);
  const command = check.checker.mend?.(check);
  const mend = command ? { command, dir: check.dir } : undefined;
  const introduced = introducedIn(now, before, plan.lines)
    .filter(({ file }) => (file ? !plan.view.ignores(file) : !isReplaced))
    .map((diagnostic) => ({ ...diagnostic, tool: check.tool, kind: check.checker.kind, mend }));
  const isInDoubt = introduced.length === 0 && !isReplaced && (!before || isIncomplete(before));
  const kind = isIncomplete(now) ? 'blind' : 'no-baseline';
  return { snapshot, introduced, obstacles: isInDoubt ? [{ kind, tool: check.tool, reason: reasonIn(now) }] : [] };
}

/** What a report says first, as the reason why it cannot vouch for a change. */
export function reasonIn({ diagnostics, failure }: Report): string {
  return diagnostics[0]?.message ?? failure ?? '';
}

/** Nothing if the tree before cannot be checked. */
async function baseline(
  context: Context,
  plan: CheckPlan,
  check: Check,
  { snapshot, reports }: Checking,
): Promise<Report | undefined> {
  const { view, files } = plan;
  const id = treeIdOf(context.blobs, view.top, snapshot, files);
  try {
    const report = reports.find(id) ?? (await checkCopy(context, view, check, snapshot, reverse(files)));
    reports.keep(id, report);
    return report;
  } catch (error) {
    if (error instanceof NoReport) return undefined;
    throw error;
  }
}
