// Which suites judge a change, under which settings. A change does not get to pick its own judge.

import { basename, dirname } from 'node:path';
import type { Note } from '../model/findings.ts';
import { Detector, type Found, suiteKey } from '../runners/detection.ts';
import type { ChangedFile, Suite } from '../runners/runner.ts';
import { isWithin } from '../system/paths.ts';
import { concernsFile, type Entry, type FileChange, isRealChange } from '../workspace/entry.ts';
import { pinnedEntries } from '../workspace/pins.ts';
import { TreeTooLarge } from '../workspace/scan.ts';
import { DEFAULT_SETTINGS, SETTINGS_FILE, type Settings } from '../workspace/settings.ts';
import type { Snapshot } from '../workspace/snapshot.ts';
import { View } from '../workspace/view.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type Context, settingsIn } from './context.ts';
import { isInert, isProse } from './relevance.ts';

const MAX_TEXT_BYTES = 4 * 1024 * 1024;

/** What is to be judged in one workspace. */
export interface Docket {
  workspace: Workspace;
  view: View;
  settings: Settings;
  cases: Case[];
  /** Whether any of the files could matter to a test. */
  matters: boolean;
  /** The tree with the change in it. Absent when no suite needs it, or it is past the limits. */
  snapshot?: Snapshot;
  /** The pins that the step's files need, if it stays. */
  pins: FileChange[];
  notes: Note[];
}

/** One suite, and the files that it is to judge. */
export interface Case extends Found {
  /** The suite as the old bytes define it. */
  oldSuite: Suite;
  files: ChangedFile[];
}

/** `files` is all that is judged, which in a hold is more than the latest `step`. Throws `InvalidSettings`. */
export async function prepareDocket(
  context: Context,
  workspace: Workspace,
  files: readonly FileChange[],
  step: readonly FileChange[],
): Promise<Docket> {
  const { blobs, env } = context;
  const isHere = (file: FileChange): boolean => concernsFile(file) && isWithin(workspace.root, file.path);
  const [own, ownStep] = [files.filter(isHere), step.filter(isHere)];
  const pinned = pinnedEntries(workspace, blobs, ownStep);
  const trusted = (file: FileChange): FileChange => ({ ...file, before: pinned.get(file.path) ?? file.before });
  const viewWith = (...layers: Iterable<[string, Entry]>[]): View =>
    new View(workspace, env, blobs, new Map(layers.flatMap((layer) => [...layer])));
  const befores = (changes: FileChange[]): [string, Entry][] => changes.map(({ path, before }) => [path, before]);

  const settingsPins = ownStep.filter(({ path }) => basename(path) === SETTINGS_FILE).map(trusted);
  const otherPins = [...pinned].filter(([path]) => !ownStep.some((file) => file.path === path));
  const oldView = viewWith(
    befores(own.filter(({ path }) => basename(path) !== SETTINGS_FILE)),
    befores(settingsPins),
    pinned,
  );
  const newView = viewWith(otherPins, befores(settingsPins));
  const judged = own.filter(({ path }) => basename(path) !== SETTINGS_FILE && !newView.ignores(path));

  const oldCases = assign(judged, oldView);
  const isManifest = ({ path, after }: FileChange): boolean => oldView.consulted.has(path) && after.kind === 'file';
  const manifestPins = isDowngrade(oldCases, assign(judged, newView)) ? ownStep.filter(isManifest).map(trusted) : [];
  const pins = [...new Map([...settingsPins, ...manifestPins].map((pin) => [pin.path, pin])).values()].filter(
    isRealChange,
  );
  const view = viewWith(otherPins, befores(pins));
  const settings = own[0] ? view.settings(dirname((judged[0] ?? own[0]).path)) : DEFAULT_SETTINGS;

  const isActive = settings.mode !== 'off' && assign(judged, view).size > 0;
  const snapshot = isActive ? await snapshotOf(context, workspace) : undefined;
  const relevant = judged.filter(({ path }) => (snapshot ? !isInert(path, view) : isActive || !isProse(path)));
  const cases = [...assign(isActive ? relevant : [], view)].map(([key, { found, files }]) => ({
    ...found,
    oldSuite: oldCases.get(key)?.found.suite ?? found.suite,
    files: files.map((file) => withText(context, file)),
  }));
  const redefined = ownStep.some(isManifest)
    ? cases.filter(({ suite, oldSuite }) => suite.definition !== oldSuite.definition)
    : [];
  const notes: Note[] = [
    ...pins.map(({ path }): Note => ({ kind: 'judge-pinned', path })),
    ...redefined.map(({ suite }): Note => ({ kind: 'command-changed', command: suite.command })),
  ];
  return { workspace, view, settings, cases, matters: relevant.length > 0, snapshot, pins, notes };
}

/** Nothing, if the tree is past the limits. */
export async function snapshotOf(context: Context, workspace: Workspace): Promise<Snapshot | undefined> {
  try {
    return await takeSnapshot(context, workspace);
  } catch (error) {
    if (error instanceof TreeTooLarge) return undefined;
    throw error;
  }
}

export function takeSnapshot(context: Context, workspace: Workspace): Promise<Snapshot> {
  const { ignore } = settingsIn(context, workspace, workspace.root);
  return workspace.tree.snapshot({ env: context.env, ignore, watch: context.residents !== undefined });
}

type Assignment = Map<string, { found: Found; files: FileChange[] }>;

function assign(files: readonly FileChange[], view: View): Assignment {
  const detector = new Detector(view);
  const assignment: Assignment = new Map();
  for (const file of files) {
    for (const found of detector.suitesFor(file.path)) {
      const entry = assignment.get(suiteKey(found)) ?? { found, files: [] };
      entry.files.push(file);
      assignment.set(suiteKey(found), entry);
    }
  }
  return assignment;
}

/** Whether a suite is gone, or no longer has a result per test. */
function isDowngrade(before: Assignment, after: Assignment): boolean {
  return [...before].some(([key, { found }]) => {
    const successor =
      after.get(key)?.found ??
      [...after.values()].find(
        (other) => isWithin(other.found.suite.root, found.suite.root) && other.found.suite.dialect,
      )?.found;
    return !successor || (found.suite.dialect !== undefined && successor.suite.dialect === undefined);
  });
}

function withText({ blobs }: Context, { path, before, after }: FileChange): ChangedFile {
  const textOf = (entry: Entry): string | undefined => {
    if (entry.kind === 'absent' || entry.kind === 'folder') return undefined;
    const bytes = entry.kind === 'file' ? blobs.get(entry.hash) : undefined;
    return bytes && bytes.length <= MAX_TEXT_BYTES ? bytes.toString().replace(/^\ufeff/, '') : '';
  };
  return { path, before: textOf(before), after: textOf(after) };
}
