import { dirname } from 'node:path';
import type { Note } from '../../model/findings.ts';
import type { Found } from '../../runners/detection.ts';
import type { ChangedFile, Suite } from '../../runners/runner.ts';
import type { Context } from '../../sessions/context.ts';
import { trySnapshot } from '../../sessions/snapshots.ts';
import { isWithin } from '../../system/paths.ts';
import { concernsFile, type Entry, type FileChange } from '../../workspace/entry.ts';
import type { Settings } from '../../workspace/settings.ts';
import type { Snapshot } from '../../workspace/snapshots/snapshot.ts';
import type { WorkspaceView } from '../../workspace/view.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { assignSuites } from './assignment.ts';
import { isInert, isProse } from './relevance.ts';

const MAX_TEXT_BYTES = 4 * 1024 * 1024;

/** What is to be judged in one workspace. */
export interface Docket {
  workspace: Workspace;
  view: WorkspaceView;
  settings: Settings;
  cases: Case[];
  /** The paths of the files that could matter to a test. */
  relevant: string[];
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
  commandChanged: boolean;
  files: ChangedFile[];
}

/** Where one suite runs. */
export interface Station {
  docket: Docket;
  case: Case;
}

/** `files` is all that is judged, which in a hold is more than the latest `step`. Throws `InvalidSettings`. */
export async function prepareDocket(
  context: Context,
  workspace: Workspace,
  files: readonly FileChange[],
  step: readonly FileChange[],
): Promise<Docket> {
  const isHere = (file: FileChange): boolean => concernsFile(file) && isWithin(workspace.root, file.path);
  const { view, judged, suites, pins, notes } = assignSuites(
    context,
    workspace,
    files.filter(isHere),
    step.filter(isHere),
  );
  // Under several settings files, the change is judged if any asks for it, and left alone if any asks for that.
  const applying = judged.map(({ path }) => view.settings(dirname(path)));
  const inMode = (wanted: Settings['mode']): Settings | undefined => applying.find(({ mode }) => mode === wanted);
  const settings = inMode('report') ?? inMode('revert') ?? inMode('off') ?? view.settings(workspace.root);
  const isActive = settings.mode !== 'off' && suites.length > 0;
  const snapshot = isActive ? await trySnapshot(context, workspace, view.settings(workspace.root)) : undefined;
  const mayMatter = ({ path }: FileChange): boolean =>
    view.settings(dirname(path)).mode !== 'off' && (snapshot ? !isInert(path, view) : isActive || !isProse(path));
  const relevant = new Set(judged.filter(mayMatter));
  const cases = (isActive ? suites : [])
    .map((one) => ({
      ...one,
      files: one.files.filter((file) => relevant.has(file)).map((file) => withText(context, file)),
    }))
    .filter((one) => one.files.length > 0);
  return { workspace, view, settings, cases, relevant: [...relevant].map(({ path }) => path), snapshot, pins, notes };
}

function withText({ blobs }: Context, { path, before, after }: FileChange): ChangedFile {
  const textOf = (entry: Entry): string | undefined => {
    if (entry.kind === 'absent' || entry.kind === 'folder') return undefined;
    const bytes = entry.kind === 'file' ? blobs.get(entry.hash) : undefined;
    return bytes && bytes.length <= MAX_TEXT_BYTES ? bytes.toString().replace(/^\ufeff/, '') : '';
  };
  return { path, before: textOf(before), after: textOf(after) };
}
