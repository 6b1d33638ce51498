// What the checks are asked about: all that an agent has left on disk since it last stopped, as one change.

import { basename } from 'node:path';
import { LineMap } from '../../checks/changes/line-map.ts';
import { type Check, checkKey } from '../../checks/checker.ts';
import { typesFirst } from '../../model/checks.ts';
import type { ChangedFile } from '../../runners/runner.ts';
import type { Context } from '../../sessions/context.ts';
import type { Step } from '../../sessions/session.ts';
import { isWithin } from '../../system/paths.ts';
import { type Entry, type FileChange, isFileChange, statOf } from '../../workspace/entry.ts';
import { SETTINGS_FILE } from '../../workspace/settings.ts';
import type { WorkspaceView } from '../../workspace/view.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { netSteps } from '../capture/net-steps.ts';
import { pinnedView } from '../plan/pinned-view.ts';
import { withText } from '../plan/test-plan.ts';
import { selectChecks } from './selection.ts';

export interface CheckPlan {
  view: WorkspaceView;
  files: FileChange[];
  texts: ChangedFile[];
  lines: LineMap;
  /** Those that the change can affect. Type checkers come first, since the agent may stop before all have run. */
  checks: Check[];
  /** Those that the project had before the change, and now has not, or has in another form. */
  replaced: Check[];
}

/** Nothing where the project has no checks, and had none. Throws `InvalidSettings`. */
export function planChecks(context: Context, workspace: Workspace, steps: readonly Step[]): CheckPlan | undefined {
  const files = netSteps(context, steps).change.files.filter(({ path }) => isWithin(workspace.root, path));
  const edited = files.filter(isFileChange);
  const paths = edited.map(({ path }) => path);
  // The settings have their pins, which a person may have released.
  const befores = edited.flatMap(({ path, before }): [string, Entry][] =>
    basename(path) === SETTINGS_FILE ? [] : [[path, before]],
  );
  const view = pinnedView(context, workspace);
  const current = selectChecks(context, view, paths);
  const old = selectChecks(context, pinnedView(context, workspace, befores), paths);
  if (current.size + old.size === 0) return undefined;

  const replaced = [...old.values()].filter(({ check }) => !current.has(checkKey(check)) && statOf(check.dir));
  const hasSuccessor = ({ checker }: Check): boolean =>
    [...current].some(([key, { check }]) => check.checker === checker && !old.has(key));
  // A change does not get to drop the check that would find fault with it.
  const running = [...current.values(), ...replaced.filter(({ check }) => !hasSuccessor(check))];
  const due = running.filter(({ check, isAffected }) => isAffected && statOf(check.dir)).map(({ check }) => check);
  const texts = edited.filter(({ path }) => !view.ignores(path)).map((file) => withText(context, file));
  return {
    view,
    files,
    texts,
    lines: new LineMap(texts),
    checks: due.sort((a, b) => typesFirst(a.checker, b.checker)),
    replaced: replaced.map(({ check }) => check),
  };
}
