// Calls whose writing is done by the harness or the shell: note the files before, look again after.

import { randomUUID } from 'node:crypto';
import { basename, join, resolve } from 'node:path';
import type { Verdict } from '../../model/verdict.ts';
import { describeBlockedEdit, describeWithheldCommand } from '../../report/sentences.ts';
import { plainVerdict } from '../../report/verdict.ts';
import { type Context, settingsIn } from '../../sessions/context.ts';
import type { Call } from '../../sessions/open-calls.ts';
import { takeSnapshot } from '../../sessions/snapshots.ts';
import type { SortedCommand } from '../../shell/sorting.ts';
import { isDotenvName } from '../../system/dotenv.ts';
import { messageOf } from '../../system/errors.ts';
import { noteAttributes, withAttributesBefore } from '../../workspace/attributes.ts';
import { isFileChange, readEntry, statOf } from '../../workspace/entry.ts';
import { gitPosition } from '../../workspace/git.ts';
import { locate } from '../../workspace/root.ts';
import { SETTINGS_FILE } from '../../workspace/settings.ts';
import { isLocked } from '../../workspace/state/file-lock.ts';
import { arePlaceholdersHeld } from '../../workspace/state/placeholders.ts';
import { isTrusted, openWorkspace, type Workspace, workspacesOf } from '../../workspace/workspace.ts';
import { backUpLinks } from '../../workspace/writing/hard-links.ts';
import { withMissingFolders } from '../../workspace/writing/planning.ts';
import { type CallResult, effectOfCommand, effectOfEdit } from '../capture/effects.ts';
import { existingPaths, possibleMoves, workspacesOfCommand } from '../capture/workspaces.ts';
import { endBackgroundRuns, runOwedInBackground } from '../execution/background.ts';
import { withLock } from '../execution/lock.ts';
import { judgeCalls } from './judge-calls.ts';
import { endBackgroundWork } from './pause.ts';
import { noteUnjudgedCommand } from './unjudged.ts';

export type { CallResult };

/** Before a tool that writes these files. */
export async function beginEdit(context: Context, id: string, names: readonly string[]): Promise<void> {
  const paths = names.map((name) => locate(resolve(context.cwd, name)));
  await clearPlaceholders(context);
  await begin(context, { id, kind: 'edit' }, workspacesOf(context.home, paths), withMissingFolders(paths));
}

/** Before a shell command. Gives a verdict if the command must not run. */
export async function beginCommand(context: Context, id: string, command: SortedCommand): Promise<Verdict | undefined> {
  if (command.effect === 'reads') return undefined;
  await clearPlaceholders(context);
  const { calls, changeId, cwd, here, session } = context;
  const { shellEdits, mode } = settingsIn(context, here, cwd);
  if (command.inPlaceEdit && shellEdits === 'block' && mode !== 'off') {
    return plainVerdict(changeId, 'rejected', describeBlockedEdit(command.inPlaceEdit));
  }
  if (command.commits || command.callsKeepgreen) {
    // Once committed, the edits of this step could no longer be taken back.
    const earlier = await judgeCalls(
      { ...context, changeId: randomUUID() },
      { toolSaidDone: true, keepOpenCalls: true },
    );
    if (earlier.outcome === 'reverted') return { ...earlier, text: describeWithheldCommand(earlier.text) };
    if (earlier.text) session.notify(earlier.text);
  }
  // While another agent's change is judged, its old bytes may be on disk, and would be committed.
  if (command.commits && isLocked(here.store)) await withLock(context, [here], () => {});
  if (command.builds || command.inBackground) noteUnjudgedCommand(context, command);
  // Our run would get in its way, or lend it a file that is there for the run only.
  if (command.runsTests || command.builds || command.commits) await endBackgroundRuns(context, [here]);
  if (command.effect === 'edits') {
    await beginEditingCommand(context, id, command);
  } else if (command.callsKeepgreen || command.commits) {
    const areas = [{ root: here.root, position: '' }];
    const { callsKeepgreen } = command;
    calls.save({ id, kind: 'upkeep', callsKeepgreen, stream: session.id, areas, files: [], began: Date.now() });
  }
  return undefined;
}

/** After any call, whether it failed or not. `judgeCalls` judges what it did. */
export async function endCall(context: Context, id: string, result: CallResult = {}): Promise<void> {
  const { calls, home, session } = context;
  const call = calls.find(session.id, id);
  if (!call || call.ended !== undefined) return;
  if (call.kind === 'upkeep') return calls.remove(call);
  const ended = Date.now();
  try {
    const workspaces = call.areas.map(({ root }) => openWorkspace(home, root));
    await withLock(context, workspaces, async () => {
      const effect =
        call.kind === 'edit'
          ? effectOfEdit(context, call, result)
          : await effectOfCommand(context, { ...call, ended }, result);
      calls.save({ ...call, ...effect, ended: Date.now() });
      // No verdict follows, which would take the owed tests up again.
      if (!effect.files.some(isFileChange)) await runOwedInBackground(context, workspaces);
    });
  } catch (error) {
    calls.save({ ...call, files: [], ended, blind: messageOf(error) });
  }
}

/** Ours may lie where the agent is about to write. Its sandbox would also lean on them, and they would vanish under it. */
async function clearPlaceholders(context: Context): Promise<void> {
  if (arePlaceholdersHeld(context.home)) await endBackgroundWork(context);
}

async function beginEditingCommand(context: Context, id: string, command: SortedCommand): Promise<void> {
  const { editedPaths, restoresFiles, callsKeepgreen } = command;
  const paths = existingPaths(context, command.paths);
  // A snapshot passes over ignored files, but these are plainly meant.
  const meant = [...existingPaths(context, editedPaths), ...paths.filter((path) => isDotenvName(basename(path)))];
  const named = [...new Set(meant)].filter((path) => statOf(path)?.isFile());
  const areas = workspacesOfCommand(context, paths);
  const settingsFiles = areas.map(({ root }) => join(root, SETTINGS_FILE));
  const doubt = restoresFiles ? 'version-control' : undefined;
  const moves = possibleMoves(context, command.moves);
  await begin(context, { id, kind: 'shell', doubt, callsKeepgreen, moves }, areas, [...named, ...settingsFiles]);
}

async function begin(
  context: Context,
  opening: Pick<Call, 'id' | 'kind' | 'doubt' | 'callsKeepgreen' | 'moves'>,
  all: Workspace[],
  paths: string[],
): Promise<void> {
  const { blobs, calls, session, trustedOnly } = context;
  const { kind } = opening;
  const isOn = (workspace: Workspace): boolean => settingsIn(context, workspace, workspace.root).mode !== 'off';
  const workspaces = all.filter(
    (workspace) => isOn(workspace) && (kind === 'edit' || !trustedOnly || isTrusted(workspace)),
  );
  if (workspaces.length === 0 && (all.length > 0 || paths.length === 0)) return;
  // Its results would be of no one tree.
  await endBackgroundRuns(context, workspaces);
  const call: Call = { ...opening, stream: session.id, areas: [], files: [], began: Date.now() };
  try {
    // Under the lock, or we might note the old bytes that another verdict is trying.
    await withLock(context, workspaces, async () => {
      for (const workspace of workspaces) {
        const snapshot = kind === 'shell' ? await takeSnapshot(context, workspace) : undefined;
        if (snapshot) noteAttributes(workspace, blobs, snapshot);
        call.areas.push({ root: workspace.root, position: gitPosition(workspace.root), snapshot });
      }
      backUpLinks(calls.linkBackupsOf(call), [
        ...paths,
        ...(kind === 'shell' ? workspaces.flatMap(({ tree }) => tree.hardLinks) : []),
      ]);
      const secrets = kind === 'shell' ? workspaces.flatMap(({ tree }) => tree.secrets) : [];
      const files = [...new Set([...paths, ...secrets])]
        .map((path) => ({ path, before: readEntry(blobs, path) }))
        .map((file) => ({ ...file, after: file.before }));
      calls.save({ ...call, files: withAttributesBefore(files), began: Date.now() });
    });
  } catch (error) {
    calls.save({ ...call, ended: call.began, blind: messageOf(error) });
  }
}
