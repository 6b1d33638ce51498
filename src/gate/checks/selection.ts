// Which checks look at which files.

import { basename, dirname } from 'node:path';
import { type Check, checkKey } from '../../checks/checker.ts';
import { dependentFolders } from '../../checks/finding/dependents.ts';
import { ownCheck } from '../../checks/finding/own-checks.ts';
import { ProjectChecks } from '../../checks/finding/project-checks.ts';
import type { Context } from '../../sessions/context.ts';
import { indexBy, remembered } from '../../system/collections.ts';
import type { WorkspaceView } from '../../workspace/view.ts';
import { isLeftOutSample } from '../plan/left-out.ts';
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
  const foundAt = remembered((dir) => project.at(dir).filter((check) => !isLeftOutSample(check.dir, view)));
  const checksFor = (dir: string): Check[] => {
    const own = view.settings(dir).checks?.map((text) => ownCheck(text, view.settingsFolder(dir), view));
    if (own) return own;
    const ofDependents = dependentFolders(dir, view).filter(mayRun).flatMap(checksOfDependent);
    return [...foundAt(dir), ...ofDependents];
  };
  const checksOfDependent = (dir: string): Check[] =>
    view.settings(dir).checks
      ? checksFor(dir)
      : foundAt(dir).filter(({ checker }) => checker.kind === 'type' || checker.compiles);

  const selected = new Map<string, Selected>();
  const watched = paths.filter((path) => !view.ignores(path) && mayRun(dirname(path)));
  for (const [dir, files] of indexBy(watched, (path) => [dirname(path)])) {
    for (const check of checksFor(dir)) {
      const isAffected = selected.get(checkKey(check))?.isAffected || files.some((path) => reads(check, path));
      selected.set(checkKey(check), { check, isAffected });
    }
  }
  return selected;
}

export function reads({ checker: { sources, settings } }: Check, path: string): boolean {
  return sources.test(path) || !!settings?.names.test(basename(path));
}
