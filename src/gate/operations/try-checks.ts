// All the checks of a workspace, for `init` and `doctor`.

import { basename, join } from 'node:path';
import { isIncomplete } from '../../checks/changes/comparison.ts';
import { type Check, commandOf } from '../../checks/checker.ts';
import type { CheckTrial, ListedCheck } from '../../model/checks.ts';
import type { Context } from '../../sessions/context.ts';
import { trySnapshot } from '../../sessions/snapshots.ts';
import { MANIFESTS } from '../../workspace/root.ts';
import { SETTINGS_FILE } from '../../workspace/settings.ts';
import type { WorkspaceView } from '../../workspace/view.ts';
import { obstacleFrom } from '../checks/findings.ts';
import { selectChecks } from '../checks/selection.ts';
import { checkNow } from '../checks/sites.ts';
import { lookAtTree } from '../checks/tree-state.ts';
import { withLock } from '../execution/lock.ts';
import { SAMPLE_FOLDER } from '../plan/all-suites.ts';
import { pinnedView } from '../plan/pinned-view.ts';

/** Runs nothing. Throws `InvalidSettings`. */
export async function listChecks(context: Context): Promise<ListedCheck[]> {
  return (await allChecks(context, pinnedView(context, context.here))).map(listed);
}

/** Runs each once. */
export function tryChecks(context: Context): Promise<CheckTrial[]> {
  const view = pinnedView(context, context.here);
  return withLock(context, [context.here], async () => {
    const trials: CheckTrial[] = [];
    for (const check of await allChecks(context, view)) {
      const began = Date.now();
      const outcome = await tryCheck({ ...context, began }, view, check);
      trials.push({ ...listed(check), ...outcome, seconds: (Date.now() - began) / 1000 });
    }
    return trials;
  });
}

async function tryCheck(
  context: Context,
  view: WorkspaceView,
  check: Check,
): Promise<Pick<CheckTrial, 'diagnostics' | 'obstacle'>> {
  try {
    const report = await checkNow(context, view, check, (await lookAtTree(context, context.here)).snapshot);
    const reason = report.diagnostics[0]?.message ?? report.failure ?? '';
    return {
      diagnostics: report.diagnostics.length,
      obstacle: isIncomplete(report) ? { kind: 'blind', tool: check.tool, reason } : undefined,
    };
  } catch (error) {
    return { diagnostics: 0, obstacle: obstacleFrom(error, check) };
  }
}

async function allChecks(context: Context, view: WorkspaceView): Promise<Check[]> {
  const files = (await trySnapshot(context, context.here)) ? view.files(view.top).map(({ path }) => path) : [];
  const manifests = files.filter(
    (path) =>
      [...MANIFESTS, SETTINGS_FILE].includes(basename(path)) && !SAMPLE_FOLDER.test(path.slice(view.top.length)),
  );
  const selected = selectChecks(context, view, [join(view.top, SETTINGS_FILE), ...manifests]);
  return [...selected.values()].map(({ check }) => check);
}

function listed(check: Check): ListedCheck {
  return { command: commandOf(check), dir: check.dir };
}
