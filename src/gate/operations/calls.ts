// Calls whose writing is done by the harness or the shell: note the files before, look again after.

import { randomUUID } from 'node:crypto';
import { basename, join, resolve } from 'node:path';
import type { SortedCommand } from '../../commands/sorting.ts';
import type { Verdict } from '../../model/verdict.ts';
import { describeBlockedEdit, describeWithheldCommand } from '../../report/sentences.ts';
import { plainVerdict } from '../../report/verdict.ts';
import { listIgnoredFiles } from '../../results/inputs.ts';
import { waitUntilQuiet } from '../../scheduling/scheduler.ts';
import { type Context, settingsIn } from '../../sessions/context.ts';
import type { Call } from '../../sessions/open-calls.ts';
import { takeSnapshot } from '../../sessions/snapshots.ts';
import { isDotenvName } from '../../system/dotenv.ts';
import { messageOf } from '../../system/errors.ts';
import { CLOCK_TICK_MS, modifiedAt } from '../../system/files.ts';
import { relativePosix } from '../../system/paths.ts';
import { noteAttributes, withAttributesBefore } from '../../workspace/attributes.ts';
import { isFileChange, readEntry, statOf } from '../../workspace/entry.ts';
import { gitPosition } from '../../workspace/git.ts';
import { locate } from '../../workspace/root.ts';
import { SETTINGS_FILE } from '../../workspace/settings.ts';
import { isLocked } from '../../workspace/state/file-lock.ts';
import { isTrusted, openWorkspace, type Workspace, workspacesOf } from '../../workspace/workspace.ts';
import { backUpLinks } from '../../workspace/writing/hard-links.ts';
import { withMissingFolders } from '../../workspace/writing/planning.ts';
import { type CallResult, effectOfCommand, effectOfEdit } from '../capture/effects.ts';
import { existingPaths, possibleMoves, workspacesOfCommand } from '../capture/workspaces.ts';
import { withLock } from '../execution/lock.ts';
import { explainOwnRun } from '../news/own-run.ts';
import { isCode } from '../plan/relevance.ts';
import { whyNotToCommit } from '../stop/commit-gate.ts';
import { judgeCalls } from './judge-calls.ts';
import { noteUnjudgedCommand } from './unjudged.ts';

export type { CallResult };

/** Before a tool that writes these files. */
export async function beginEdit(context: Context, id: string, names: readonly string[]): Promise<void> {
  const paths = names.map((name) => locate(resolve(context.cwd, name)));
  await begin(context, { id, kind: 'edit' }, workspacesOf(context.home, paths), withMissingFolders(paths));
}

/** Before a shell command. Gives a verdict if the command must not run. */
export async function beginCommand(context: Context, id: string, command: SortedCommand): Promise<Verdict | undefined> {
  if (command.effect === 'reads') return undefined;
  const { calls, changeId, cwd, here, session } = context;
  const { shellEdits, mode } = settingsIn(context, here, cwd);
  if (command.inPlaceEdit && shellEdits === 'block' && mode !== 'off') {
    return plainVerdict(changeId, 'rejected', describeBlockedEdit(command.inPlaceEdit));
  }
  // Once committed, the edits of this step could no longer be taken back.
  const revert = (command.commits || command.callsKeepgreen) && (await judgeEarlierCalls(context));
  if (revert) return revert;
  // The gate's own fault must not keep an agent from committing.
  const objection =
    command.handsOver && mode !== 'off' && mode !== 'report' && (await whyNotToCommit(context).catch(() => undefined));
  if (objection) return plainVerdict(changeId, 'rejected', objection);
  // While another agent's change is judged, its old bytes may be on disk, and would be committed.
  if (command.commits && isLocked(here.store)) await withLock(context, [here], () => {});
  if (command.builds || command.inBackground) noteUnjudgedCommand(context, command);
  if (command.effect === 'edits') {
    await beginEditingCommand(context, id, command);
    return undefined;
  }
  const { callsKeepgreen, commits, runsTests, builds } = command;
  const isAside = callsKeepgreen && !commits && !runsTests && !builds;
  const kind = callsKeepgreen || commits ? 'upkeep' : 'run';
  const areas = [{ root: here.root, position: '' }];
  calls.save({
    id,
    kind,
    callsKeepgreen,
    runsTests,
    isAside,
    sessionId: session.id,
    areas,
    files: [],
    began: Date.now(),
  });
  // A background run would get in its way, or lend it a file that is there for the run only.
  if (!isAside) await waitUntilQuiet(here);
  return undefined;
}

/** Before a call that must not share a verdict with those that have ended. Gives a revert, after which it must not run. */
export async function judgeEarlierCalls(context: Context): Promise<Verdict | undefined> {
  const earlier = await judgeCalls(
    { ...context, changeId: randomUUID(), isAnsweredLater: true },
    { toolSaidDone: true, keepOpenCalls: true },
  );
  if (earlier.outcome === 'reverted') return { ...earlier, text: describeWithheldCommand(earlier.text) };
  if (earlier.text) context.session.inbox.putText(earlier.text);
  return undefined;
}

/** After any call, whether it failed or not. `judgeCalls` judges what it did. */
export async function endCall(context: Context, id: string, result: CallResult = {}): Promise<void> {
  const { calls, home, session } = context;
  const call = calls.find(session.id, id);
  if (!call || call.ended !== undefined) return;
  if (call.runsTests && result.output) await explainOwnRun(context, result.output).catch(() => {});
  if (call.kind === 'upkeep' || call.kind === 'run') return calls.remove(call);
  const ended = Date.now();
  try {
    const workspaces = call.areas.map(({ root }) => openWorkspace(home, root));
    await withLock(context, workspaces, async () => {
      const effect =
        call.kind === 'edit'
          ? effectOfEdit(context, call, result)
          : await effectOfCommand(context, { ...call, ended }, result);
      calls.save({ ...call, ...effect, ended: Date.now() });
      // A generator whose output git ignores gets no verdict, and yet changes what the tests load.
      const mayGenerate = call.kind === 'shell' && !effect.files.some(isFileChange);
      if (mayGenerate && workspaces.some((workspace) => hasNewIgnoredCode(workspace, call.began - CLOCK_TICK_MS)))
        noteUnjudgedCommand({ ...context, began: call.began }, { builds: true });
    });
  } catch (error) {
    calls.save({ ...call, files: [], ended, blind: messageOf(error) });
  }
}

/** Hidden folders are left out, since development servers write to theirs all the time. */
function hasNewIgnoredCode(workspace: Workspace, since: number): boolean {
  const isHidden = (path: string): boolean => /(^|\/)\./.test(relativePosix(workspace.root, path));
  return listIgnoredFiles(workspace).files.some((path) => isCode(path) && !isHidden(path) && modifiedAt(path) >= since);
}

async function beginEditingCommand(context: Context, id: string, command: SortedCommand): Promise<void> {
  const { editedPaths, restoresFiles, callsKeepgreen, runsTests } = command;
  const paths = existingPaths(context, command.paths);
  // A snapshot passes over ignored files, but these are plainly meant.
  const meant = [...existingPaths(context, editedPaths), ...paths.filter((path) => isDotenvName(basename(path)))];
  const named = [...new Set(meant)].filter((path) => statOf(path)?.isFile());
  const areas = workspacesOfCommand(context, paths);
  const settingsFiles = areas.map(({ root }) => join(root, SETTINGS_FILE));
  const doubt = restoresFiles ? 'version-control' : undefined;
  const moves = possibleMoves(context, command.moves);
  await begin(context, { id, kind: 'shell', doubt, callsKeepgreen, runsTests, moves }, areas, [
    ...named,
    ...settingsFiles,
  ]);
}

async function begin(
  context: Context,
  opening: Pick<Call, 'id' | 'kind' | 'doubt' | 'callsKeepgreen' | 'runsTests' | 'moves'>,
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
  const call: Call = { ...opening, sessionId: session.id, areas: [], files: [], began: Date.now() };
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
