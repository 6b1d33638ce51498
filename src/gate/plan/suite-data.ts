// What a suite's data allows: whether it may run, when, and which files need a copy meanwhile.

import { basename, dirname, join, normalize, sep } from 'node:path';
import { findChangedFiles } from '../../data/changed-files.ts';
import { mainVariableOf } from '../../data/named.ts';
import { type DataProject, readDataProject } from '../../data/project.ts';
import { takesService } from '../../data/services.ts';
import { type DataUse, findDataUse, type SharedDatabase } from '../../data/sharing.ts';
import { findSqliteFiles, isLeftToFramework } from '../../data/sqlite-files.ts';
import type { DataObstacle, NamedDatabase } from '../../model/findings.ts';
import { suiteKey } from '../../runners/detection.ts';
import { browserToolsIn } from '../../runners/shared/browsers.ts';
import { ancestors, isWithin } from '../../system/paths.ts';
import { literalPattern } from '../../system/patterns.ts';
import { MANIFESTS } from '../../workspace/root.ts';
import type { WorkspaceView } from '../../workspace/view.ts';
import type { PlannedSuite } from './test-plan.ts';

export interface SuiteData extends DataUse {
  project: DataProject;
  /** The ignored SQLite files that no run may leave changed. */
  guarded: string[];
}

const SCHEME_OR_QUERY = /^[\w+]{2,}:(\/\/\/?)?|\?.*/g;
/** A view lasts for one plan. */
const known = new WeakMap<WorkspaceView, Map<string, SuiteData>>();

export function dataOf(planned: PlannedSuite): SuiteData {
  const ofView = known.get(planned.view) ?? new Map<string, SuiteData>();
  const data = ofView.get(suiteKey(planned)) ?? readData(planned);
  known.set(planned.view, ofView.set(suiteKey(planned), data));
  return data;
}

/** Why the suite may not run until the person has said how. */
export function whyDataForbids(planned: PlannedSuite): DataObstacle | undefined {
  if (isDisposable(planned)) return undefined;
  const { shared, project } = dataOf(planned);
  if (shared[0]) return { kind: 'shared-data', database: nameOf(shared[0]) };
  const [changed] = findChangedFiles(planned.workspace.store, project);
  return changed && { kind: 'changed-data', file: changed };
}

/** A change that gives the tests a database of their own must not be tried against the bytes from before it. */
export function oldBytesShareData(planned: PlannedSuite): boolean {
  const { runner, oldSuite, view, files } = planned;
  if (isDisposable(planned)) return false;
  const befores = new Map(files.map(({ path, before }) => [path, before]));
  return findDataUse(readDataProject({ runner, suite: oldSuite }, view, befores)).shared.length > 0;
}

/** Whether a run could get in the person's way, so that none may start in the background. */
export function mustRunInForeground(planned: PlannedSuite): boolean {
  const { guarded } = dataOf(planned);
  const { command, definition, skippedTools } = planned.suite;
  const drivesBrowser = !skippedTools && browserToolsIn(`${command}\n${definition}`).length > 0;
  return guarded.length > 0 || drivesBrowser || !!whyDataForbids(planned) || needsService(planned);
}

/** Whether two runs at once could meet in a database, or at a port. */
export function needsService(planned: PlannedSuite): boolean {
  const { needsDatabase, project } = dataOf(planned);
  return needsDatabase() || takesService(project);
}

function readData(planned: PlannedSuite): SuiteData {
  const { workspace, view } = planned;
  const project = readDataProject(planned, view);
  const use = findDataUse(project);
  const given = Object.values(project.given).map((value = '') => normalize(value.replace(SCHEME_OR_QUERY, '')));
  const isGiven = (path: string): boolean => given.some((name) => path === name || path.endsWith(sep + name));
  // Another project's server may write to its file all day, and would have that rolled back.
  const isAnothers = (path: string): boolean =>
    ancestors(dirname(path), workspace.root)
      .filter((dir) => !isWithin(dir, project.root) && !isWithin(project.root, dir))
      .some((dir) => MANIFESTS.some((name) => project.exists(join(dir, name))));
  const files = isDisposable(planned) ? [] : findSqliteFiles(workspace.root, workspace.tree.ignoredPaths());
  const guarded = files.filter((path) => !isGiven(path) && !isLeftToFramework(path, project));
  return {
    ...use,
    project,
    guarded: guarded.filter((path) => !isAnothers(path) || project.codeHas(new RegExp(literalPattern(basename(path))))),
  };
}

function isDisposable({ view, suite }: PlannedSuite): boolean {
  return view.settings(suite.root).disposableData;
}

function nameOf(database: SharedDatabase): NamedDatabase {
  const { address, file, despite } = database;
  return { engine: address.engine.title, name: address.name, variable: mainVariableOf(database), file, despite };
}
