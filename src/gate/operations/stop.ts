// When an agent is about to stop, the whole suite and the checks run against the tree without its changes.

import { noteOwedTestsPassed } from '../../history/records.ts';
import { dropSecretCopies } from '../../history/secret-copies.ts';
import type { Stopping } from '../../model/stopping.ts';
import { isOpen } from '../../model/todo.ts';
import { describeCheckObstacle, describeWeakenings } from '../../report/checks.ts';
import { isWholeSuite } from '../../report/failures.ts';
import { describeSendingBack, describeStop, describeWeakened } from '../../report/stop.ts';
import { noteRedListTold } from '../../results/red-lists.ts';
import { type Context, readerOf } from '../../sessions/context.ts';
import { touchesFolder } from '../../sessions/session.ts';
import { readTodos } from '../../sessions/todo-storage.ts';
import { leaveUnsettled, takeOverUnsettled } from '../../sessions/unsettled.ts';
import { attempt } from '../../system/errors.ts';
import { settleChecks, worthTelling } from '../checks/settling.ts';
import { dropAllButTexts, takeTexts } from '../news/telling.ts';
import { blame, likelyCauses } from '../stop/blame.ts';
import { testWholeSuites, untested } from '../stop/whole-suites.ts';
import { obstacleOf } from './answer.ts';
import { judgeCalls } from './judge-calls.ts';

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
  // An agent that has only read gives no cause for a run.
  if (session.read().steps.length > 0) attempt(() => takeOverUnsettled(context));
  const state = session.read();
  const { steps, hold, sentBack, unjudged } = state;
  const { findings, leftOut, turnedRed, settled } = await testWholeSuites(context, state).catch((error: unknown) =>
    untested(obstacleOf(error)),
  );
  const checks = await settleChecks(context, steps);
  if (context.endSignal?.aborted) {
    for (const text of untold) session.inbox.putText(text);
    throw context.endSignal.reason;
  }

  const { failures, unproven, brokenByOthers } = blame(findings, state);
  const isRed = failures.length + unproven.length > 0;
  const isCutShort = findings.obstacle !== undefined && !['not-needed', 'unreached'].includes(findings.obstacle.kind);
  const report = {
    failures,
    unproven,
    brokenByOthers,
    turnedRed: turnedRed.filter((failure) => !failures.includes(failure)),
    introduced: checks.introduced,
    obstacle: findings.obstacle,
    unreached: findings.unreached,
    leftOut,
    wasRedAsAWhole: !isRed && isWholeSuite(findings.alreadyFailing),
    redHold: hold?.colour === 'red' && (isCutShort || isRed) ? hold.id : undefined,
    likely: likelyCauses([...failures, ...unproven], steps),
    todos: readTodos(session.store).filter(isOpen),
    lateVerdict: untold.join('\n'),
  };
  if (!isRed && !isCutShort && turnedRed.length === 0) noteOwedTestsPassed(context.home, steps, findings.unreached);
  const isAmiss = isRed || checks.introduced.length > 0 || report.redHold || late.outcome === 'reverted';
  if (isAmiss && !again && !sentBack) {
    session.update(() => ({ sentBack: true }));
    return { outcome: 'sent-back', forAgent: describeSendingBack(report, readerOf(context)) };
  }
  for (const planned of settled) attempt(() => noteRedListTold(planned.workspace, planned));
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
  const notes = [
    ...describeWeakened(steps, readerOf(context)),
    ...describeWeakenings(checks.weakenings, readerOf(context)),
    ...new Set(worthTelling(context, checks.obstacles).map(describeCheckObstacle)),
    ...new Set(steps.flatMap(({ forPerson = [] }) => forPerson)),
  ];
  dropSecretCopies(context.home);
  const forPerson = describeStop(report, notes, readerOf(context));
  const isRoutine = !!forPerson && !describeStop({ ...report, leftOut: [], todos: [] }, notes, readerOf(context));
  return { outcome: 'stopped', forPerson, ...(isRoutine && { isRoutine }) };
}
