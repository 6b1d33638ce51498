// Which suites judge which files. A change does not get to pick its own tests.

import { basename } from 'node:path';
import type { Note } from '../../model/findings.ts';
import { Detector, type Found, suiteKey } from '../../runners/detection.ts';
import type { Suite } from '../../runners/runner.ts';
import type { Context } from '../../sessions/context.ts';
import { relativePosix } from '../../system/paths.ts';
import { type Entry, type FileChange, isRealChange, statOf } from '../../workspace/entry.ts';
import { SETTINGS_FILE } from '../../workspace/settings.ts';
import { pinnedEntries } from '../../workspace/state/pins.ts';
import { WorkspaceView } from '../../workspace/view.ts';
import type { Workspace } from '../../workspace/workspace.ts';

export interface Assignment {
  /** The workspace with every pinned file as it was. */
  view: WorkspaceView;
  /** The files that tests may be asked about: not the settings, and not what they ignore. */
  testable: FileChange[];
  suites: (Assigned & { oldSuite: Suite; commandChanged: boolean })[];
  /** The pins that the step's files need, if it stays. */
  pins: FileChange[];
  notes: Note[];
}

interface Assigned extends Found {
  files: FileChange[];
}

/** `files` is all that is judged, which in a hold is more than the latest `stepFiles`. Throws `InvalidSettings`. */
export function assignSuites(
  { blobs, env }: Context,
  workspace: Workspace,
  files: FileChange[],
  stepFiles: FileChange[],
): Assignment {
  const pinned = pinnedEntries(workspace, blobs, stepFiles);
  const pinOf = (file: FileChange): FileChange => ({ ...file, before: pinned.get(file.path) ?? file.before });
  const otherPins = [...pinned].filter(([path]) => !stepFiles.some((file) => file.path === path));
  const viewBefore = (changes: FileChange[]): WorkspaceView => {
    const befores = changes.map(({ path, before }): [string, Entry] => [path, before]);
    return new WorkspaceView(workspace, env, blobs, new Map([...befores, ...otherPins]));
  };

  const settingsPins = stepFiles.filter(isSettings).map(pinOf);
  const newView = viewBefore(settingsPins);
  const testable = files.filter((file) => !isSettings(file) && !newView.ignores(file.path));
  const oldView = viewBefore([...testable.map(pinOf), ...settingsPins]);
  const [oldSuites, newSuites] = [suitesOf(testable, oldView), suitesOf(testable, newView)];

  // A manifest is whatever detection read. It is pinned only if the tests would say less without the old one.
  const manifests = stepFiles.filter((file) => !isSettings(file) && oldView.consulted.has(file.path));
  const isWeakened = oldSuites.some((old) => !hasSuccessor(old, newSuites));
  const manifestPins = isWeakened ? manifests.filter(({ after }) => after.kind === 'file').map(pinOf) : [];
  const pins = [...settingsPins, ...manifestPins].filter(isRealChange);
  const view = manifestPins.length > 0 ? viewBefore(pins) : newView;
  const suites = (view === newView ? newSuites : suitesOf(testable, view)).map((one) => {
    const oldSuite = oldSuites.find((old) => suiteKey(old) === suiteKey(one))?.suite ?? one.suite;
    const editsScript = stepFiles.some((file) => isScriptOf(oldSuite, file));
    return { ...one, oldSuite, commandChanged: editsScript || oldSuite.definition !== one.suite.definition };
  });

  const replaced = replacedSuites(oldSuites, suites, stepFiles, manifests);
  const notes = [
    ...pins.map(({ path }): Note => ({ kind: 'settings-pinned', path })),
    ...replaced.map(({ suite }): Note => ({ kind: 'command-changed', command: suite.command })),
  ];
  return { view, testable, suites, pins, notes };
}

/** The old suites whose command the step changed, through a manifest or a script, in projects that are still there. */
function replacedSuites(
  oldSuites: readonly Assigned[],
  suites: Assignment['suites'],
  stepFiles: readonly FileChange[],
  manifests: readonly FileChange[],
): Assigned[] {
  const isKept = (old: Assigned): boolean =>
    suites.some((one) => suiteKey(one) === suiteKey(old) && !one.commandChanged);
  const isRedefined = ({ suite }: Assigned): boolean =>
    manifests.some(({ before }) => before.kind === 'file') || stepFiles.some((file) => isScriptOf(suite, file));
  return oldSuites.filter((old) => isRedefined(old) && !isKept(old) && statOf(old.suite.root));
}

function isSettings({ path }: FileChange): boolean {
  return basename(path) === SETTINGS_FILE;
}

function suitesOf(files: readonly FileChange[], view: WorkspaceView): Assigned[] {
  const detector = new Detector(view);
  const suites = new Map<string, Assigned>();
  for (const file of files) {
    for (const found of detector.suitesFor(file.path)) {
      const assigned = suites.get(suiteKey(found)) ?? { ...found, files: [] };
      assigned.files.push(file);
      suites.set(suiteKey(found), assigned);
    }
  }
  return [...suites.values()];
}

/** Whether each of the old suite's files still has a suite, with a result per test if the old one had that. */
function hasSuccessor(old: Assigned, suites: readonly Assigned[]): boolean {
  const successors = suites.filter(({ suite }) => suite.outline !== undefined || !old.suite.outline);
  const covered = new Set(successors.flatMap(({ files }) => files));
  return old.files.every((file) => covered.has(file));
}

/** A shell script that the test command calls is part of the command. */
function isScriptOf({ root, definition }: Suite, { path, before }: FileChange): boolean {
  const name = relativePosix(root, path);
  const isNamed = definition.split(/[\s"';&|@]+/).some((word) => word === name || word.endsWith(`/${name}`));
  return before.kind === 'file' && /\.(ba)?sh$/.test(path) && isNamed;
}
