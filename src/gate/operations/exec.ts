import type { SortedCommand } from '../../commands/sorting.ts';
import type { Verdict } from '../../model/verdict.ts';
import type { Context } from '../../sessions/context.ts';
import { unverified } from '../verdict.ts';
import { obstacleOf } from './answer.ts';
import { beginCommand, endCall } from './calls.ts';
import { judgeCalls } from './judge-calls.ts';

export interface Execution<T> {
  verdict: Verdict;
  /** Absent if the command was refused. */
  result?: T;
}

/** Calls `run`, unless the command is refused, and judges what it did to the files. */
export async function exec<T>(
  context: Context,
  command: SortedCommand,
  run: () => T | Promise<T>,
): Promise<Execution<T>> {
  const { calls, changeId: id, session } = context;
  try {
    // A call that is sent again after a crash has been begun, and the files are no longer as they were then.
    const refusal = calls.find(session.id, id) ? undefined : await beginCommand(context, id, command);
    if (refusal) return { verdict: refusal };
  } catch (error) {
    return { result: await run(), verdict: unverified(context, [], obstacleOf(error)) };
  }
  const conclude = async (): Promise<Verdict> => {
    await endCall(context, id, { isJudgedAlone: true });
    return judgeCalls({ ...context, began: Date.now() }, { toolSaidDone: false, only: id });
  };
  try {
    return { result: await run(), verdict: await conclude() };
  } catch (error) {
    // A command that fails may have written first. With no verdict to return, the next call tells of it.
    const { text } = await conclude();
    if (text) session.inbox.putText(text);
    throw error;
  }
}
