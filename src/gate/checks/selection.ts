// Which checks look at which files.

import { basename, dirname } from 'node:path';
import { type Check, checkKey } from '../../checks/checker.ts';
import { dependentFolders } from '../../checks/finding/dependents.ts';
import { ownCheck } from '../../checks/finding/own-checks.ts';
import { ProjectChecks } from '../../checks/finding/project-checks.ts';
import type { Context } from '../../sessions/context.ts';
import { indexBy } from '../../system/collections.ts';
import type { WorkspaceView } from '../../workspace/view.ts';
import { whyNoTestsMayRun } from '../plan/test-plan.ts';

export interface Selected {
  check: Check;
  /** Whether it reads any of the files. */
  isAffected: boolean;
}

/** The checks that may run for these files, by `checkKey`. Throws `InvalidSettings`. */
export function selectChecks(context: Context, view: WorkspaceView, paths: readonly string[]): Map<string, Selected> {
  const project = new ProjectChecks(view);
  const mayRun = (dir: string): boolean => !whyNoTestsMayRun(context, view.workspace, view.settings(dir));
  const checksAt = (dir: string): Check[] =>
    view.settings(dir).checks?.map((text) => ownCheck(text, view.settingsFolder(dir), view)) ?? project.at(dir);

  const selected = new Map<string, Selected>();
  const watched = paths.filter((path) => !view.ignores(path) && mayRun(dirname(path)));
  for (const [dir, files] of indexBy(watched, (path) => [dirname(path)])) {
    const dependents = view.settings(dir).checks ? [] : dependentFolders(dir, view).filter(mayRun);
    for (const check of [dir, ...dependents].flatMap(checksAt)) {
      const isAffected = selected.get(checkKey(check))?.isAffected || files.some((path) => reads(check, path));
      selected.set(checkKey(check), { check, isAffected });
    }
  }
  return selected;
}

export function reads({ checker: { sources, settings } }: Check, path: string): boolean {
  return sources.test(path) || !!settings?.names.test(basename(path));
}
