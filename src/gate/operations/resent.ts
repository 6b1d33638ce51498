// When the daemon dies during a call, its client sends the call again under the same id. It must be made once.

import { History } from '../../history/records.ts';
import type { Verdict } from '../../model/verdict.ts';
import type { Context } from '../../sessions/context.ts';
import { workspacesOf } from '../../workspace/workspace.ts';
import { journalledFiles } from '../../workspace/writing/journal.ts';
import { withLock } from '../execution/lock.ts';
import { answer, judgeOrKeep } from './answer.ts';

/** The verdict that the first attempt reached, but could not tell. */
export function earlierVerdict({ isResent, home, changeId }: Context): Verdict | undefined {
  const records = isResent ? History.all(home).flatMap((history) => [...history.recent(changeId)]) : [];
  // What a crash took off the disk has not been done.
  return records.find(({ wasInterrupted, place }) => !wasInterrupted || place === 'disk')?.verdict;
}

/** Like `answer`, for work such as `undo` that would pick another change the second time. */
export function answerOnce(context: Context, work: () => Verdict | Promise<Verdict>): Promise<Verdict> {
  return answer(context, async () => (context.isResent && (await continueFirstAttempt(context))) || work());
}

/** Nothing, if the first attempt left no mark on the files. */
function continueFirstAttempt(context: Context): Promise<Verdict | undefined> {
  const paths = journalledFiles(context.home, context.changeId).map(({ path }) => path);
  return withLock(context, workspacesOf(context.home, paths), (lock) => {
    if (!lock.written) return earlierVerdict(context);
    return judgeOrKeep(context, lock, { files: lock.written, source: 'edit', toolSaidDone: false, linkBackups: [] });
  });
}
