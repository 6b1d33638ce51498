// What a call that has just ended did to the files, and how sure we are that it was the one that did it.

import { History } from '../../history/records.ts';
import type { Doubt } from '../../model/findings.ts';
import type { SourceFile } from '../../runners/runner.ts';
import type { Context } from '../../sessions/context.ts';
import { type Call, isRunning } from '../../sessions/open-calls.ts';
import { takeSnapshot } from '../../sessions/snapshots.ts';
import { CLOCK_TICK_MS } from '../../system/files.ts';
import { isWithin } from '../../system/paths.ts';
import { isSecretFile } from '../../system/secret-files.ts';
import { notedAttributes, withAttributesBefore } from '../../workspace/attributes.ts';
import { contentOf, type FileChange, isRealChange, readEntry, statOf } from '../../workspace/entry.ts';
import { findMovedIgnoredFiles } from '../../workspace/snapshots/moved-ignored-files.ts';
import { compareSnapshots } from '../../workspace/snapshots/snapshot.ts';
import { openWorkspace } from '../../workspace/workspace.ts';
import { touchOlder } from '../../workspace/writing/disk.ts';
import { type Attribution, attribute, type OtherCall } from './attribution.ts';
import { markMovedIn } from './moved-in.ts';

const LONG_COMMAND_MS = 10_000;
/** How late after a command's end the harness may tell us of it. */
const HOOK_DELAY_MS = 5000;

export interface CallResult {
  /** How long the tool itself ran, without the permission prompt. */
  durationMs?: number;
  /** What a shell command printed. */
  output?: string;
  /** The text that an edit tool found in its file. */
  original?: string;
  /** An edit tool that fails has written nothing, often because someone else has. */
  hasFailed?: boolean;
  /** It gets a verdict of its own, so the agent's own other calls count like another agent's. */
  isJudgedAlone?: boolean;
}

export function effectOfEdit(context: Context, call: Call, { original, hasFailed }: CallResult): Attribution {
  if (hasFailed) return { files: [] };
  const files = namedChanges(context, call);
  const noted = contentOf(context.blobs, files.at(-1)?.before ?? { kind: 'absent' })?.toString();
  // Harnesses normalise line ends, and decode what is not UTF-8 in their own way.
  const ignored = noted?.includes('\uFFFD') ? /[^!-~]/g : /[\r\uFEFF]/g;
  const wasSavedMeanwhile =
    original !== undefined && noted !== undefined && original.replace(ignored, '') !== noted.replace(ignored, '');
  const others = otherCallsDuring(context, call, false).filter(({ namesItsFiles }) => namesItsFiles);
  const isShared = others.some((call) => call.files.some(({ path }) => files.some((file) => file.path === path)));
  return { files, doubt: wasSavedMeanwhile ? 'changed-meanwhile' : isShared ? 'overlap' : undefined };
}

export async function effectOfCommand(
  context: Context,
  call: Call & { ended: number },
  { durationMs, isJudgedAlone = false }: CallResult,
): Promise<Attribution> {
  const seen = new Map(namedChanges(context, call).map((file) => [file.path, file]));
  let loss: Doubt | undefined;
  for (const { root, snapshot } of call.areas) {
    const workspace = openWorkspace(context.home, root);
    const now = await takeSnapshot(context, workspace);
    const changes = compareSnapshots(context.blobs, root, snapshot, now);
    const ignored = findMovedIgnoredFiles(context.blobs, root, snapshot, now, changes);
    const attributes = changes.length > 0 ? notedAttributes(workspace) : new Map();
    for (const file of withAttributesBefore([...changes, ...ignored.files], attributes)) seen.set(file.path, file);
    if (ignored.isLoss) loss = 'ignored-files';
  }
  // A snapshot has no copy of a new secret file, which the step's later calls may replace.
  for (const { path } of seen.values()) if (isSecretFile(path)) readEntry(context.blobs, path);
  if (seen.size === 0) return { files: [] };
  const others = (): SourceFile[] =>
    call.areas
      .flatMap(({ root }) => openWorkspace(context.home, root).tree.files(root))
      .filter(({ path }) => !seen.has(path));
  const marked = markMovedIn([...seen.values()], call, call.began - CLOCK_TICK_MS, others);
  const { files, doubt } = attribute(marked, otherCallsDuring(context, call, isJudgedAlone));
  const timing = doubtAboutTiming(files, call.ended, durationMs ?? call.ended - call.began);
  touchOlder(files, call.began - CLOCK_TICK_MS);
  return { files, doubt: call.doubt ?? doubt ?? timing ?? loss };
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

function otherCallsDuring({ calls, home }: Context, call: Call, isJudgedAlone: boolean): OtherCall[] {
  const roots = call.areas.map(({ root }) => root);
  const isNear = ({ areas }: Call): boolean =>
    areas.some((area) => roots.some((root) => isWithin(root, area.root) || isWithin(area.root, root)));
  const isForeign = ({ sessionId, id }: Call): boolean =>
    sessionId !== call.sessionId || (isJudgedAlone && id !== call.id);
  const isOurCommand = ({ kind, callsKeepgreen }: Call): boolean => kind === 'upkeep' && callsKeepgreen === true;
  const others = calls
    .all()
    .filter((other) => isForeign(other) && other.kind !== 'run' && !isOurCommand(other) && isNear(other))
    .filter((other) => isRunning(other) || (other.ended ?? 0) > call.began)
    .map(
      (other): OtherCall => ({
        namesItsFiles: other.kind === 'edit',
        isRunning: other.ended === undefined,
        files: other.files,
      }),
    );
  for (const root of roots) {
    for (const { at, source, files } of new History(openWorkspace(home, root).store).recent()) {
      if (at <= call.began) break;
      others.push({ namesItsFiles: source === 'edit', isRunning: false, files });
    }
  }
  return others;
}
