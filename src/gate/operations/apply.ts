// Edits that the gate writes itself.

import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Mismatch } from '../../edits/nearest.ts';
import { parseRequests, type Request } from '../../edits/request.ts';
import { History } from '../../history/records.ts';
import type { Verdict } from '../../model/verdict.ts';
import { UNCHANGED } from '../../report/sentences.ts';
import { plainVerdict } from '../../report/verdict.ts';
import type { Context } from '../../sessions/context.ts';
import { withSafeQuote } from '../../sessions/secrets.ts';
import { messageOf } from '../../system/errors.ts';
import { Rejection } from '../../system/rejection.ts';
import type { FileChange } from '../../workspace/entry.ts';
import { gitPosition } from '../../workspace/git.ts';
import { Blobs } from '../../workspace/state/blobs.ts';
import { LockBusy } from '../../workspace/state/file-lock.ts';
import { Store } from '../../workspace/state/store.ts';
import { workspacesOf } from '../../workspace/workspace.ts';
import { backUpLinks } from '../../workspace/writing/hard-links.ts';
import { Journal } from '../../workspace/writing/journal.ts';
import { planChange, targetsOf } from '../../workspace/writing/planning.ts';
import { type Lock, withLock } from '../execution/lock.ts';
import { unverified } from '../verdict.ts';
import { answer, judgeOrKeep, obstacleOf, writeOrReject } from './answer.ts';

/** Writes a change and judges it, under one lock. */
export function apply(context: Context, input: unknown): Promise<Verdict> {
  return answer(context, () =>
    writeThen(context, parseRequests(input), context.changeId, async (lock, files, linkBackups) => {
      try {
        return await judgeOrKeep(context, lock, {
          files,
          source: 'edit',
          toolSaidDone: false,
          linkBackups: [linkBackups],
        });
      } finally {
        linkBackups.removeAll();
      }
    }),
  );
}

/** Writes one of several calls that were sent together, and leaves it for `judgeCalls`. Gives a verdict only if there will be none. */
export async function stage(context: Context, callId: string, input: unknown): Promise<Verdict | undefined> {
  const { calls, session, began } = context;
  let isStaged = false;
  const early = await answer({ ...context, isAnsweredLater: true }, () =>
    writeThen(context, parseRequests(input), callId, ({ workspaces }, files) => {
      const areas = workspaces.map(({ root }) => ({ root, position: gitPosition(root) }));
      calls.save({ id: callId, sessionId: session.id, kind: 'edit', areas, files, began, ended: Date.now() });
      isStaged = true;
      return plainVerdict(context.changeId, 'unverified', '');
    }),
  );
  return isStaged ? undefined : early;
}

type Afterwards = (lock: Lock, files: FileChange[], linkBackups: Store) => Verdict | Promise<Verdict>;

async function writeThen(
  context: Context,
  requests: Request[],
  callId: string,
  afterwards: Afterwards,
): Promise<Verdict> {
  const { blobs, calls, changeId, cwd, home, session } = context;
  const workspaces = workspacesOf(home, targetsOf(requests, cwd));
  const linkBackups = calls.linkBackupsOf({ sessionId: session.id, id: callId });
  let isWritten = false;
  try {
    return await withLock(context, workspaces, (lock) => {
      // A call that is sent again after a crash may have been judged already, or at least written.
      const [record] = workspaces.flatMap(({ store }) => [...new History(store).recent(changeId)]);
      if (record && !record.wasInterrupted && !lock.written) return record.verdict;
      const written = lock.written ?? (record?.place === 'disk' ? record.files : undefined);
      const files = written ?? planChange(blobs, requests, cwd);
      if (files.length === 0) return plainVerdict(changeId, 'unchanged', UNCHANGED);
      const deleted = files.filter(({ after }) => after.kind === 'absent').map(({ path }) => path);
      backUpLinks(linkBackups, deleted);
      if (!written) writeOrReject(lock.journal, files);
      isWritten = true;
      return afterwards(lock, files, linkBackups);
    });
  } catch (error) {
    if (error instanceof Mismatch) throw await withSafeQuote(context, error);
    if (isWritten || error instanceof Rejection) throw error;
    if (error instanceof LockBusy) throw new Rejection(`${error.message}. Send it again.`);
    return writeUnjudged(context, requests, error);
  }
}

/** The gate cannot keep its own state, or is already at work in the process that called it. The edit still has to land. */
async function writeUnjudged(context: Context, requests: Request[], cause: unknown): Promise<Verdict> {
  let scratch: Store | undefined;
  try {
    scratch = new Store(mkdtempSync(join(tmpdir(), 'keepgreen-')));
    const blobs = new Blobs(scratch);
    const files = planChange(blobs, requests, context.cwd);
    await Journal.open(
      [scratch],
      blobs,
      { change: context.changeId },
      { onInterrupted: () => {}, work: (journal) => writeOrReject(journal, files) },
    );
    return unverified({ ...context, blobs }, files, obstacleOf(cause));
  } catch (error) {
    throw error instanceof Rejection ? error : new Rejection(`${messageOf(error)}.`);
  } finally {
    scratch?.removeAll();
  }
}
