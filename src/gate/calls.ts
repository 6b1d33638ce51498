// Calls whose writing is done by the harness or the shell: note the files before, look again after.

import { randomUUID } from 'node:crypto';
import { basename, join, resolve } from 'node:path';
import type { Doubt } from '../model/findings.ts';
import type { Verdict } from '../model/verdict.ts';
import { describeBlockedEdit, describeWithheldCommand } from '../report/sentences.ts';
import { plainVerdict } from '../report/verdict.ts';
import type { SortedCommand } from '../shell/sorting.ts';
import { messageOf } from '../system/errors.ts';
import { isWithin } from '../system/paths.ts';
import { type Call, isRunning } from '../workspace/call-book.ts';
import { freshenOlder } from '../workspace/disk.ts';
import { contentOf, type FileChange, isRealChange, readEntry, statOf } from '../workspace/entry.ts';
import { gitPosition } from '../workspace/git.ts';
import { anchorLinks } from '../workspace/hard-links.ts';
import { History } from '../workspace/history.ts';
import { withMissingFolders } from '../workspace/planning.ts';
import { locate } from '../workspace/root.ts';
import { SETTINGS_FILE } from '../workspace/settings.ts';
import { compareSnapshots } from '../workspace/snapshot.ts';
import { isTrusted, openWorkspace, type Workspace, workspacesOf } from '../workspace/workspace.ts';
import { areasOf, existingPaths } from './areas.ts';
import { type Attribution, attribute, type Rival } from './attribution.ts';
import { cancelBackgroundRuns } from './background.ts';
import { type Context, settingsIn } from './context.ts';
import { withCustody } from './custody.ts';
import { takeSnapshot } from './docket.ts';
import { settle } from './settle.ts';

const LONG_COMMAND_MS = 10_000;
/** How late after a command's end the harness may tell us of it. */
const HOOK_DELAY_MS = 5000;
/** The clock that dates files lags ours by up to this. */
const CLOCK_TICK_MS = 10;

export interface Ending {
  /** How long the tool itself ran, without the permission prompt. */
  durationMs?: number;
  /** The text that an edit tool found in its file. */
  original?: string;
  /** It gets a verdict of its own, so the agent's other calls are rivals too. */
  alone?: boolean;
}

/** Before a tool that writes these files. */
export async function beginEdit(context: Context, id: string, names: readonly string[]): Promise<void> {
  const paths = names.map((name) => locate(resolve(context.cwd, name)));
  await begin(context, { id, kind: 'edit' }, workspacesOf(context.home, paths), withMissingFolders(paths));
}

/** Before a shell command. Gives a verdict if the command must not run. */
export async function beginCommand(context: Context, id: string, command: SortedCommand): Promise<Verdict | undefined> {
  if (command.effect === 'reads') return undefined;
  const { calls, changeId, cwd, here, stream } = context;
  const { shellEdits, mode } = settingsIn(context, here, cwd);
  if (command.inPlaceEdit && shellEdits === 'block' && mode !== 'off') {
    return plainVerdict(changeId, 'rejected', describeBlockedEdit(command.inPlaceEdit));
  }
  if (command.commits || command.callsKeepgreen) {
    // Once committed, the edits of this step could no longer be taken back.
    const earlier = await settle({ ...context, changeId: randomUUID() }, { announced: true, keepOpenCalls: true });
    if (earlier.outcome === 'reverted') return { ...earlier, text: describeWithheldCommand(earlier.text) };
    if (earlier.text) stream.notify(earlier.text);
  }
  if (command.runsTests) cancelBackgroundRuns([here]);
  if (command.effect === 'edits') {
    const paths = existingPaths(context, command.paths);
    // A snapshot passes over ignored files, but these are plainly meant.
    const named = paths.filter(
      (path) => statOf(path)?.isFile() && (command.inPlaceEdit || basename(path).startsWith('.env')),
    );
    const areas = areasOf(context, paths);
    await begin(context, { id, kind: 'shell' }, areas, [
      ...named,
      ...areas.map(({ root }) => join(root, SETTINGS_FILE)),
    ]);
  } else if (command.callsKeepgreen || command.commits) {
    const kind = command.callsKeepgreen ? 'keepgreen' : 'upkeep';
    calls.save({
      id,
      kind,
      stream: stream.id,
      areas: [{ root: here.root, position: '' }],
      files: [],
      began: Date.now(),
    });
  }
  return undefined;
}

/** After any call, whether it failed or not. `settle` judges what it did. */
export async function endCall(context: Context, id: string, ending: Ending = {}): Promise<void> {
  const { calls, home, stream } = context;
  const call = calls.find(stream.id, id);
  if (!call || call.ended !== undefined) return;
  if (call.kind === 'upkeep' || call.kind === 'keepgreen') return calls.remove(call);
  const ended = Date.now();
  try {
    const workspaces = call.areas.map(({ root }) => openWorkspace(home, root));
    await withCustody(context, workspaces, async () => {
      const effect =
        call.kind === 'edit'
          ? effectOfEdit(context, call, ending)
          : await effectOfCommand(context, { ...call, ended }, ending);
      calls.save({ ...call, ...effect, ended: Date.now() });
    });
  } catch (error) {
    calls.save({ ...call, files: [], ended, blind: messageOf(error) });
  }
}

async function begin(
  context: Context,
  { id, kind }: Pick<Call, 'id' | 'kind'>,
  all: Workspace[],
  paths: string[],
): Promise<void> {
  const { blobs, calls, stream, trustedOnly } = context;
  const isOn = (workspace: Workspace): boolean => settingsIn(context, workspace, workspace.root).mode !== 'off';
  const workspaces = all.filter(
    (workspace) => isOn(workspace) && (kind === 'edit' || !trustedOnly || isTrusted(workspace)),
  );
  if (workspaces.length === 0 && (all.length > 0 || paths.length === 0)) return;
  const call: Call = { id, kind, stream: stream.id, areas: [], files: [], began: Date.now() };
  try {
    // Under the lock, or we might note the old bytes that another verdict is trying.
    await withCustody(context, workspaces, async () => {
      for (const workspace of workspaces) {
        const snapshot = kind === 'shell' ? await takeSnapshot(context, workspace) : undefined;
        call.areas.push({ root: workspace.root, position: gitPosition(workspace.root), snapshot });
      }
      anchorLinks(calls.anchorsOf(call), [
        ...paths,
        ...(kind === 'shell' ? workspaces.flatMap(({ tree }) => tree.hardLinks) : []),
      ]);
      const files = paths
        .map((path) => ({ path, before: readEntry(blobs, path) }))
        .map((file) => ({ ...file, after: file.before }));
      calls.save({ ...call, files, began: Date.now() });
    });
  } catch (error) {
    calls.save({ ...call, ended: call.began, blind: messageOf(error) });
  }
}

function effectOfEdit(context: Context, call: Call, { original }: Ending): Attribution {
  const files = namedChanges(context, call);
  const noted = contentOf(context.blobs, files.at(-1)?.before ?? { kind: 'absent' })?.toString();
  // Harnesses decode and normalise the text, so only its printable ASCII is compared.
  const gist = (text: string): string => text.replace(/[^!-~]/g, '');
  const wasSavedMeanwhile = original !== undefined && noted !== undefined && gist(original) !== gist(noted);
  const rivals = rivalsOf(context, call, false).filter(({ isExact }) => isExact);
  const isShared = rivals.some((rival) => rival.files.some(({ path }) => files.some((file) => file.path === path)));
  return { files, doubt: wasSavedMeanwhile ? 'changed-meanwhile' : isShared ? 'overlap' : undefined };
}

async function effectOfCommand(
  context: Context,
  call: Call & { ended: number },
  { durationMs, alone = false }: Ending,
): Promise<Attribution> {
  const seen = new Map(namedChanges(context, call).map((file) => [file.path, file]));
  for (const { root, snapshot } of call.areas) {
    const now = await takeSnapshot(context, openWorkspace(context.home, root));
    for (const file of compareSnapshots(context.blobs, root, snapshot, now)) seen.set(file.path, file);
  }
  if (seen.size === 0) return { files: [] };
  const { files, doubt } = attribute([...seen.values()], rivalsOf(context, call, alone));
  const timing = doubtAboutTiming(files, call.ended, durationMs ?? call.ended - call.began);
  freshenOlder(files, call.began - CLOCK_TICK_MS);
  return { files, doubt: doubt ?? timing };
}

function doubtAboutTiming(files: readonly FileChange[], ended: number, durationMs: number): Doubt | undefined {
  if (durationMs > LONG_COMMAND_MS) return 'long-command';
  // Saved while the permission prompt was open. A file that moved with its folder keeps its times, so new ones say nothing.
  const isEarlier = ({ path, before }: FileChange): boolean =>
    before.kind === 'file' && (statOf(path)?.ctimeMs ?? ended) < ended - durationMs - HOOK_DELAY_MS;
  return files.some(isEarlier) ? 'changed-meanwhile' : undefined;
}

function namedChanges({ blobs }: Context, { files }: Call): FileChange[] {
  return files.map((file) => ({ ...file, after: readEntry(blobs, file.path) })).filter(isRealChange);
}

function rivalsOf({ calls, home }: Context, call: Call, alone: boolean): Rival[] {
  const roots = call.areas.map(({ root }) => root);
  const isNear = ({ areas }: Call): boolean =>
    areas.some((area) => roots.some((root) => isWithin(root, area.root) || isWithin(area.root, root)));
  const rivals = calls
    .all()
    .filter(
      (other) =>
        (other.stream !== call.stream || (alone && other.id !== call.id)) &&
        other.kind !== 'keepgreen' &&
        isNear(other),
    )
    .filter((other) => isRunning(other) || (other.ended ?? 0) > call.began)
    .map(
      (other): Rival => ({ isExact: other.kind === 'edit', isRunning: other.ended === undefined, files: other.files }),
    );
  for (const root of roots) {
    for (const { at, source, files } of new History(openWorkspace(home, root).store).recent()) {
      if (at <= call.began) break;
      rivals.push({ isExact: source === 'edit', isRunning: false, files });
    }
  }
  return rivals;
}
