import { basename, dirname, join } from 'node:path';
import type { LeftOut } from '../../model/findings.ts';
import { Detector, type Found, suiteKey } from '../../runners/detection.ts';
import { namesOf } from '../../runners/list.ts';
import type { Context } from '../../sessions/context.ts';
import { trySnapshot } from '../../sessions/snapshots.ts';
import { isWithin } from '../../system/paths.ts';
import { findWorkspaceRoot, MANIFESTS } from '../../workspace/root.ts';
import type { Settings } from '../../workspace/settings.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { sortOut, whyFolderIsLeftOut } from './left-out.ts';
import { pinnedView, unjudgedSettings } from './pinned-view.ts';
import { type PlannedSuite, whyNoTestsMayRun } from './test-plan.ts';

export const SAMPLE_FOLDER = /(^|[/\\])_*(tests?|fixtures?|testdata|examples?)_*([/\\]|$)/;
const PROJECT_FILES = new Set([...MANIFESTS, ...namesOf('signs')]);
const VENDORED = /[/\\](vendor|third[_-]?party|extern(al)?|_?deps)[/\\]/;

/** The suites at or above `cwd` and, in a repository of several projects, those below it. */
export async function planAllSuites(
  context: Context,
  workspace: Workspace = context.here,
  cwd: string = context.cwd,
): Promise<{ suites: PlannedSuite[]; leftOut: LeftOut[]; settings: Settings }> {
  const snapshot = findWorkspaceRoot(cwd) ? await trySnapshot(context, workspace) : undefined;
  const view = pinnedView(context, workspace, unjudgedSettings(context, workspace, snapshot));
  const settings = view.settings(cwd);
  const detector = new Detector(view);
  const above = settings.testCommand
    ? detector.suitesIn(view.settingsFolder(cwd))
    : detector.suitesFor(join(cwd, 'any'));
  const manifests =
    snapshot && !settings.testCommand ? view.files(cwd).filter(({ path }) => PROJECT_FILES.has(basename(path))) : [];
  const suites = new Map(above.map((found) => [suiteKey(found), found]));
  for (const dir of [...new Set(manifests.map(({ path }) => dirname(path)))].sort()) {
    // A project inside one of its own kind, or inside a test folder, is a fixture. An example is listed as left out.
    const isInner = ({ runner, suite }: Found): boolean =>
      [SAMPLE_FOLDER, VENDORED].some((folder) => folder.test(dir.slice(cwd.length))) ||
      [...suites.values()].some(
        (outer) => (outer.runner === runner || !suite.outline) && isWithin(outer.suite.root, dir),
      );
    const isExample = !!whyFolderIsLeftOut(dir, view) && !VENDORED.test(dir.slice(cwd.length));
    const isListed = (found: Found): boolean => !isInner(found) || (isExample && view.testCommands(dir).length === 0);
    for (const found of detector.suitesIn(dir).filter(isListed)) suites.set(suiteKey(found), found);
  }
  const common = { workspace, view, settings, snapshot, commandChanged: false, files: [] };
  const { started, leftOut } = sortOut([...suites.values()], view);
  return { suites: started.map((found) => ({ ...found, ...common, oldSuite: found.suite })), leftOut, settings };
}

/** Those of `planAllSuites` that may run unasked: a project below may have switched the gate off. */
export async function planAllowedSuites(
  context: Context,
  workspace?: Workspace,
  cwd?: string,
): Promise<PlannedSuite[]> {
  const { suites } = await planAllSuites(context, workspace, cwd);
  return suites.filter((one) => !whyNoTestsMayRun(context, one.workspace, one.view.settings(one.suite.root)));
}
