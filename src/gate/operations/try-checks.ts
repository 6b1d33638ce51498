// All the checks of a workspace, for `init` and `doctor`.

import { basename, join } from 'node:path';
import { isIncomplete } from '../../checks/changes/comparison.ts';
import { type Check, commandOf } from '../../checks/checker.ts';
import { dependentFolders } from '../../checks/finding/dependents.ts';
import type { CheckTrial, ListedCheck } from '../../model/checks.ts';
import type { Context } from '../../sessions/context.ts';
import { trySnapshot } from '../../sessions/snapshots.ts';
import { MANIFESTS } from '../../workspace/root.ts';
import { SETTINGS_FILE } from '../../workspace/settings.ts';
import type { WorkspaceView } from '../../workspace/view.ts';
import { obstacleFrom, reasonIn } from '../checks/findings.ts';
import { selectChecks } from '../checks/selection.ts';
import { checkNow } from '../checks/sites.ts';
import { lookAtTree } from '../checks/tree-state.ts';
import { withLock } from '../execution/lock.ts';
import { SAMPLE_FOLDER } from '../plan/all-suites.ts';
import { pinnedView } from '../plan/pinned-view.ts';

const PATIENCE_MS = 15_000;

/** Runs nothing. Throws `InvalidSettings`. */
export async function listChecks(context: Context): Promise<ListedCheck[]> {
  return (await allChecks(context, pinnedView(context, context.here))).map(listed);
}

/** Runs each tool once, and its other calls for as long as the person can be kept waiting. */
export function tryChecks(context: Context): Promise<CheckTrial[]> {
  const view = pinnedView(context, context.here);
  return withLock(context, [context.here], async () => {
    const trials: CheckTrial[] = [];
    const tried = new Set<string>();
    const patienceEnds = Date.now() + PATIENCE_MS;
    for (const check of await allChecks(context, view)) {
      const began = Date.now();
      if (began > patienceEnds && tried.has(check.tool)) {
        trials.push({ ...listed(check), diagnostics: 0 });
        continue;
      }
      tried.add(check.tool);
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

    return {
      diagnostics: report.diagnostics.length,
      obstacle: isIncomplete(report) ? { kind: 'blind', tool: check.tool, reason: reasonIn(report) } : undefined,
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
  // A member of the workspace is no fixture, whatever its folder is called.
  const folders = [view.top, ...dependentFolders(view.top, view)];
  const selected = selectChecks(context, view, [...folders.map((dir) => join(dir, SETTINGS_FILE)), ...manifests]);
  return [...selected.values()].map(({ check }) => check);
}

function listed(check: Check): ListedCheck {
  return { command: commandOf(check), dir: check.dir };
}
