// Which suites are to judge which files.

import { dirname } from 'node:path';
import type { Doubt, LeftOut, Note, Obstacle } from '../../model/findings.ts';
import type { Found } from '../../runners/detection.ts';
import type { ChangedFile, Suite } from '../../runners/runner.ts';
import { isProse } from '../../runners/shared/prose.ts';
import { type Context, modeOf } from '../../sessions/context.ts';
import { trySnapshot } from '../../sessions/snapshots.ts';
import { isWithin } from '../../system/paths.ts';
import { isSecretFile } from '../../system/secret-files.ts';
import { type Entry, type FileChange, isFileChange } from '../../workspace/entry.ts';
import { DEFAULT_SETTINGS, type Mode, type Settings } from '../../workspace/settings.ts';
import type { Snapshot } from '../../workspace/snapshots/snapshot.ts';
import type { WorkspaceView } from '../../workspace/view.ts';
import { isTrusted, type Workspace } from '../../workspace/workspace.ts';
import type { ChangeUnderTest } from '../capture/change.ts';
import { assignSuites } from './assignment.ts';
import { sortOut } from './left-out.ts';
import { isUnusedProse } from './relevance.ts';
import { findStaleTexts } from './stale-texts.ts';

const MAX_TEXT_BYTES = 4 * 1024 * 1024;

export interface TestPlan extends ChangeUnderTest {
  suites: PlannedSuite[];
  /** Why nothing is run, for each workspace where nothing is. */
  obstacles: Obstacle[];
  leftOut: LeftOut[];
  /** The paths of the files that could matter to a test. */
  relevant: string[];
  settings: Settings;
  mode: Mode;
  /** The pins that the step's files need, if it stays. */
  pins: { workspace: Workspace; files: FileChange[] }[];
  notes: Note[];
}

/** One suite, and the files that it is to judge. */
export interface PlannedSuite extends Found {
  workspace: Workspace;
  view: WorkspaceView;
  settings: Settings;
  /** The tree with the change in it. Absent if that is past the limits. */
  snapshot?: Snapshot;
  /** The suite as the old bytes define it. */
  oldSuite: Suite;
  commandChanged: boolean;
  files: ChangedFile[];
}

/** Throws `InvalidSettings`. */
export async function planTests(
  context: Context,
  workspaces: readonly Workspace[],
  change: ChangeUnderTest,
): Promise<TestPlan> {
  const plans: WorkspacePlan[] = [];
  for (const workspace of workspaces) plans.push(await planWorkspace(context, workspace, change));
  const reportMode: Doubt | undefined = plans.some(({ settings }) => settings.mode === 'report')
    ? 'report-mode'
    : undefined;
  const settings = plans[0]?.settings ?? DEFAULT_SETTINGS;
  return {
    ...change,
    doubt: reportMode ?? change.doubt,
    suites: plans.flatMap(({ suites, obstacle }) => (obstacle ? [] : suites)),
    obstacles: plans.flatMap(({ obstacle }) => obstacle ?? []),
    leftOut: plans.flatMap(({ leftOut }) => leftOut),
    relevant: plans.flatMap(({ relevant }) => relevant),
    settings,
    mode: reportMode ? 'report' : modeOf(context, settings),
    pins: plans.map(({ pins }) => pins),
    notes: plans.flatMap(({ notes }) => notes),
  };
}

/** Why no test may run in this workspace, whatever has changed. */
export function whyNoTestsMayRun(
  { trustedOnly }: Context,
  workspace: Workspace,
  { mode }: Settings,
): Obstacle | undefined {
  if (mode === 'off') return { kind: 'off' };
  return trustedOnly && !isTrusted(workspace) ? { kind: 'untrusted' } : undefined;
}

export function timeoutMsOf({ settings }: PlannedSuite): number {
  return 1000 * settings.timeoutSeconds;
}

interface WorkspacePlan extends Pick<TestPlan, 'suites' | 'leftOut' | 'relevant' | 'settings' | 'notes'> {
  obstacle?: Obstacle;
  pins: TestPlan['pins'][number];
}

async function planWorkspace(
  context: Context,
  workspace: Workspace,
  { files, stepFiles }: ChangeUnderTest,
): Promise<WorkspacePlan> {
  const isHere = (file: FileChange): boolean => isFileChange(file) && isWithin(workspace.root, file.path);
  // A file that the step put back as the hold found it still has tests to run.
  const paths = new Set(files.map(({ path }) => path));
  const all = [...files, ...stepFiles.filter(({ path }) => !paths.has(path))];
  const {
    view,
    testable,
    suites: assigned,
    pins,
    notes,
  } = assignSuites(context, workspace, all.filter(isHere), stepFiles.filter(isHere));

  const settings = settingsFor(testable, view);
  const isActive = settings.mode !== 'off' && assigned.length > 0;
  const snapshot = isActive ? await trySnapshot(context, workspace, view.settings(workspace.root)) : undefined;
  const mayMatter = ({ path }: FileChange): boolean =>
    view.settings(dirname(path)).mode !== 'off' && (snapshot ? !isUnusedProse(path, view) : isActive || !isProse(path));
  const relevant = new Set(testable.filter(mayMatter));
  const concerned = (isActive ? assigned : [])
    .map((one) => ({
      ...one,
      workspace,
      view,
      settings,
      snapshot,
      files: one.files.filter((file) => relevant.has(file)).map((file) => withText(context, file)),
    }))
    .filter((one) => one.files.length > 0);
  const edited = stepFiles
    .filter((file) => isHere(file) && !isSecretFile(file.path))
    .map((file) => withText(context, file));
  const { started: suites, leftOut } = sortOut(concerned, view);

  const idle: Obstacle = { kind: settings.mode === 'off' ? 'off' : relevant.size > 0 ? 'no-runner' : 'not-needed' };
  const none: Obstacle = leftOut.length > 0 ? { kind: 'left-out', suites: leftOut } : idle;
  const obstacle = suites.length > 0 ? whyNoTestsMayRun(context, workspace, settings) : none;
  return {
    suites,
    leftOut,
    obstacle,
    settings,
    notes: [...notes, ...(snapshot ? findStaleTexts(edited, view) : [])],
    relevant: [...relevant].map(({ path }) => path),
    pins: { workspace, files: pins },
  };
}

/** Under several settings files, a change is judged if any asks for it, and left on disk if any asks for that. */
function settingsFor(files: readonly FileChange[], view: WorkspaceView): Settings {
  const applying = files.map(({ path }) => view.settings(dirname(path)));
  const inMode = (wanted: Settings['mode']): Settings | undefined => applying.find(({ mode }) => mode === wanted);
  return (
    inMode('report') ??
    inMode('revert') ??
    inMode('steps') ??
    inMode(undefined) ??
    inMode('off') ??
    view.settings(view.top)
  );
}

export function withText({ blobs }: Context, { path, before, after }: FileChange): ChangedFile {
  const textOf = (entry: Entry): string | undefined => {
    if (entry.kind === 'absent' || entry.kind === 'folder') return undefined;
    const bytes = entry.kind === 'file' ? blobs.find(entry.hash) : undefined;
    return bytes && bytes.length <= MAX_TEXT_BYTES ? new TextDecoder().decode(bytes) : '';
  };
  return { path, before: textOf(before), after: textOf(after) };
}
