import type { Doubt } from '../../model/findings.ts';
import type { Verdict } from '../../model/verdict.ts';
import { plainVerdict } from '../../report/verdict.ts';
import type { Context } from '../../sessions/context.ts';
import type { Call } from '../../sessions/open-calls.ts';
import { changedSince, type FileChange, isFileChange, isSame, readEntry } from '../../workspace/entry.ts';
import { gitPosition } from '../../workspace/git.ts';
import { workspacesOfChange } from '../../workspace/workspace.ts';
import { mergeCalls } from '../capture/attribution.ts';
import { withLock } from '../execution/lock.ts';
import { unverified } from '../verdict.ts';
import { answer, judgeOrKeep } from './answer.ts';
import { earlierVerdict } from './resent.ts';
import { noteUnjudgedCommand } from './unjudged.ts';

export interface JudgingOptions {
  /** Whether the agent's own tools have already told it that its edits were made. */
  toolSaidDone: boolean;
  /** Judge this call alone. */
  only?: string;
  /** The step is not over, so a call that has not ended may still be running. Otherwise it was denied. */
  keepOpenCalls?: boolean;
}

/** Gives one verdict on all the calls of an agent that have ended. If they changed nothing, its text is empty. */
export function judgeCalls(context: Context, { toolSaidDone, only, keepOpenCalls }: JudgingOptions): Promise<Verdict> {
  const { calls, session } = context;
  return answer(context, async () => {
    const own = calls.all().filter((call) => call.sessionId === session.id && (only === undefined || call.id === only));
    const ended = own.filter((call) => call.ended !== undefined);
    try {
      return await judgeEnded(context, ended, toolSaidDone);
    } catch (error) {
      noteUnjudgedCommand(context, { builds: false });
      throw error;
    } finally {
      for (const call of keepOpenCalls ? ended : own) calls.remove(call);
    }
  });
}

async function judgeEnded(context: Context, calls: readonly Call[], toolSaidDone: boolean): Promise<Verdict> {
  const { blobs, changeId, home } = context;
  const merged = mergeCalls(calls);
  const blind = calls.find((call) => call.blind)?.blind;
  if (blind) {
    noteUnjudgedCommand(context, { builds: false });
    return unverified(context, merged.files, { kind: 'unseen', reason: blind });
  }
  const nothing = earlierVerdict(context) ?? plainVerdict(changeId, 'unchanged', '');
  if (!merged.files.some(isFileChange)) return nothing;

  return withLock(context, workspacesOfChange(home, merged.files), (lock) => {
    // A later call of the step, such as `git restore`, may have taken a file back already.
    const files = merged.files.filter(({ path, before }) => !isSame(before, readEntry(blobs, path)));
    if (!files.some(isFileChange)) return nothing;
    return judgeOrKeep(context, lock, {
      files: files.map((file) => ({ ...file, after: readEntry(blobs, file.path) })),
      source: calls.some(({ kind, files }) => kind === 'shell' && files.length > 0) ? 'shell' : 'edit',
      toolSaidDone,
      doubt: doubtSince(context, calls, files) ?? merged.doubt,
      positions: Object.fromEntries(
        calls.flatMap(({ areas }) => areas.map(({ root, position }) => [root, position])).reverse(),
      ),
      linkBackups: calls.map((call) => context.calls.linkBackupsOf(call)),
    });
  });
}

function doubtSince({ blobs }: Context, calls: readonly Call[], files: readonly FileChange[]): Doubt | undefined {
  const areas = calls.filter((call) => call.files.length > 0).flatMap((call) => call.areas);
  if (areas.some(({ root, position }) => gitPosition(root) !== position)) return 'head-moved';
  return changedSince(blobs, files).length > 0 ? 'changed-meanwhile' : undefined;
}
