// When an agent is about to stop, the whole suite and the checks run against the tree without its changes.

import { noteOwedTestsPassed } from '../../history/records.ts';
import { dropSecretCopies } from '../../history/secret-copies.ts';
import type { Review } from '../../model/review.ts';
import type { Stopping } from '../../model/stopping.ts';
import { isOpen } from '../../model/todo.ts';
import { describeCheckObstacle, describeWeakenings } from '../../report/checks.ts';
import { describeSendingBack, describeStop, describeWeakened } from '../../report/stop.ts';
import { noteRedListTold } from '../../results/red-lists.ts';
import { type Context, readerOf } from '../../sessions/context.ts';
import { keepFinishedWork } from '../../sessions/finished-work.ts';
import { type SessionState, type Step, touchesFolder } from '../../sessions/session.ts';
import { readTodos } from '../../sessions/todo-storage.ts';
import { leaveUnsettled, takeOverUnsettled } from '../../sessions/unsettled.ts';
import { attempt } from '../../system/errors.ts';
import { worthTelling } from '../checks/settling.ts';
import { dropAllButTexts, takeTexts } from '../news/telling.ts';
import type { Effort } from '../remarks/remarks.ts';
import { dropHarmlessTools, noteTreeBeforeWork } from '../stop/known-tree.ts';
import { reviewWork } from '../stop/review.ts';
import { judgeCalls } from './judge-calls.ts';

/** How long the person waits. */
export const STOP_WAIT_MS = 5000;
/** For a trial to end politely, and for the receipt. */
const WORDING_MS = 1000;
const LATE_TRIALS_MS = 30_000;

export interface StopOptions {
  /** The harness knows that this stop follows a sending back. The agent is never sent back twice in a row. */
  again: boolean;
  hasBackgroundTasks?: boolean;
}

export async function stop(context: Context, { again, hasBackgroundTasks }: StopOptions): Promise<Stopping> {
  const { session } = context;
  attempt(() => dropAllButTexts(context));
  const missed = attempt(() => takeTexts(context)) ?? [];
  // A verdict is never cut short.
  const late = await judgeCalls({ ...context, endSignal: undefined }, { toolSaidDone: true });
  const untold = [...missed, ...(['reverted', 'unchanged'].includes(late.outcome) && late.text ? [late.text] : [])];
  await dropHarmlessTools(context).catch(() => {});
  // An agent that has only read gives no cause for a run.
  if (session.read().steps.length > 0) attempt(() => takeOverUnsettled(context));
  const state = session.read();
  const { steps, hold, sentBack } = state;
  const { review, settled } = await reviewWork(context, state, () => effortAtStop(context));
  if (context.endSignal?.aborted) {
    for (const text of untold) session.inbox.putText(text);
    throw context.endSignal.reason;
  }

  const { failures, unproven, turnedRed, introduced, obstacle, unreached } = review;
  const isRed = failures.length + unproven.length > 0;
  const isCutShort = obstacle !== undefined && !['not-needed', 'unreached'].includes(obstacle.kind);
  const report = {
    ...review,
    redHold: hold?.colour === 'red' && (isCutShort || isRed) ? hold.id : undefined,
    todos: readTodos(session.store).filter(isOpen),
    lateVerdict: untold.join('\n'),
  };
  if (!isRed && !isCutShort && turnedRed.length === 0) noteOwedTestsPassed(context.home, steps, unreached);
  const isAmiss = isRed || introduced.length > 0 || report.redHold || late.outcome === 'reverted';
  if (isAmiss && !again && !sentBack) {
    session.update(() => ({ sentBack: true }));
    return { outcome: 'sent-back', forAgent: describeSendingBack(report, readerOf(context)) };
  }
  for (const planned of settled) attempt(() => noteRedListTold(planned.workspace, planned));
  await closeWork(context, state, { hasBackgroundTasks });
  const notes = notesForPerson(context, review, steps);
  dropSecretCopies(context.home);
  return { outcome: 'stopped', ...describeStop(report, notes, readerOf(context)) };
}

/** Leaves the session ready for the agent's next piece of work. */
async function closeWork(
  context: Context,
  { steps, hold, sentBack, unjudged }: SessionState,
  { hasBackgroundTasks }: Pick<StopOptions, 'hasBackgroundTasks'>,
): Promise<void> {
  const { session } = context;
  // What another agent's hold keeps red may hide a regression, so the stop that follows that hold looks at this work too.
  const isUnderHold = session
    .othersHolds()
    .some((other) => other.colour === 'red' && touchesFolder(other, context.here.root));
  if (isUnderHold) attempt(() => leaveUnsettled(context));
  const stillRunning = hasBackgroundTasks ? unjudged.map(({ root }) => ({ root, at: Date.now(), builds: false })) : [];
  if (steps.length + unjudged.length > 0 || hold || sentBack)
    session.update(() => ({
      hold: undefined,
      steps: [],
      sentBack: false,
      unjudged: stillRunning,
      toldDiagnostics: {},
    }));
  attempt(() => keepFinishedWork(context, steps));
  if (steps.length + unjudged.length > 0) await noteTreeBeforeWork(context).catch(() => {});
}

function notesForPerson(context: Context, review: Review, steps: readonly Step[]): string[] {
  const reader = readerOf(context);
  return [
    describeWeakened(steps, reader),
    ...describeWeakenings(review.weakenings, reader),
    ...new Set(worthTelling(context, review.checkObstacles).map(describeCheckObstacle)),
    ...new Set(steps.flatMap(({ forPerson = [] }) => forPerson)),
  ].filter(Boolean);
}

/** The trials get what is left of the person's wait. Where nobody waits any longer, they get more. */
function effortAtStop({ began, longCall }: Context): Effort {
  const waitEnds = began + STOP_WAIT_MS - WORDING_MS;
  const isUnwatched = longCall === 'late-stop' && Date.now() > began + STOP_WAIT_MS;
  return { deadline: isUnwatched ? Date.now() + LATE_TRIALS_MS : waitEnds, triesHunks: false };
}
