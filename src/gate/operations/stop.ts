// When an agent is about to stop, the whole suite and the checks run against the tree without its changes.

import { noteOwedTestsPassed } from '../../history/records.ts';
import { dropSecretCopies } from '../../history/secret-copies.ts';
import { type Failure, type Findings, type LeftOut, NO_FINDINGS } from '../../model/findings.ts';
import type { Stopping } from '../../model/stopping.ts';
import { isOpen } from '../../model/todo.ts';
import { describeCheckObstacle, describeWeakenings } from '../../report/checks.ts';
import { isWholeSuite } from '../../report/failures.ts';
import { describeSendingBack, describeStop, describeWeakened, type StopReport } from '../../report/stop.ts';
import { suiteKey } from '../../runners/detection.ts';
import { type Context, deadlineOf, readerOf } from '../../sessions/context.ts';
import type { SessionState, Step } from '../../sessions/session.ts';
import { readTodos } from '../../sessions/todo-storage.ts';
import { takeOverUnsettled } from '../../sessions/unsettled.ts';
import { attempt } from '../../system/errors.ts';
import { openWorkspace, workspacesOfChange } from '../../workspace/workspace.ts';
import { netChange } from '../../workspace/writing/replay.ts';
import { forget } from '../checks/memory.ts';
import { closeChecks, settleChecks } from '../checks/settling.ts';
import { obstructed } from '../decision.ts';
import { endBackgroundRuns } from '../execution/background.ts';
import { gatherEvidence } from '../execution/gathering.ts';
import { withLock } from '../execution/lock.ts';
import { rememberEvidence } from '../execution/remembering.ts';
import { planAllowedSuites } from '../plan/all-suites.ts';
import { planReaders } from '../plan/readers.ts';
import { planTests } from '../plan/test-plan.ts';
import { obstacleOf } from './answer.ts';
import { judgeCalls } from './judge-calls.ts';

const MAX_LIKELY = 3;

export interface StopOptions {
  /** The harness knows that this stop follows a sending back. The agent is never sent back twice in a row. */
  again: boolean;
  hasBackgroundTasks?: boolean;
}

export async function stop(context: Context, { again, hasBackgroundTasks }: StopOptions): Promise<Stopping> {
  const { session } = context;
  const { notices } = session.read();
  // The checks are about to have their last word.
  attempt(() => forget(session, ['news']));
  const late = await judgeCalls(context, { toolSaidDone: true });
  // An agent that has only read gives no cause for a run.
  if (session.read().steps.length > 0) attempt(() => takeOverUnsettled(context));
  const state = session.read();
  const { steps, hold, sentBack, unjudged } = state;
  const { findings, leftOut, turnedRed } = await testWholeSuites(context, state).catch((error: unknown) => ({
    findings: obstructed(obstacleOf(error)),
    leftOut: [],
    turnedRed: [],
  }));
  const checks = await settleChecks(context, steps);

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
    lateVerdict: late.outcome === 'reverted' || late.outcome === 'unchanged' ? late.text : notices.join('\n'),
  };
  if (!isRed && !isCutShort && turnedRed.length + findings.unreached.length === 0)
    noteOwedTestsPassed(context.home, steps);
  const isAmiss = isRed || checks.introduced.length > 0 || report.redHold || late.outcome === 'reverted';
  if (isAmiss && !again && !sentBack) {
    session.update(() => ({ sentBack: true }));
    return { outcome: 'sent-back', forAgent: describeSendingBack(report, readerOf(context)) };
  }
  const stillRunning = hasBackgroundTasks ? unjudged.map(({ root }) => ({ root, at: Date.now(), builds: false })) : [];
  if (steps.length + unjudged.length > 0 || hold || sentBack)
    session.update(() => ({ hold: undefined, steps: [], sentBack: false, unjudged: stillRunning }));
  const notes = [
    ...describeWeakened(steps, readerOf(context)),
    ...describeWeakenings(checks.weakenings, readerOf(context)),
    ...new Set(closeChecks(context, checks.obstacles).map(describeCheckObstacle)),
    ...new Set(steps.flatMap(({ forPerson = [] }) => forPerson)),
  ];
  dropSecretCopies(context.home);
  return { outcome: 'stopped', forPerson: describeStop(report, notes, readerOf(context)) };
}

function blame(
  findings: Findings,
  { steps, unjudged }: SessionState,
): Pick<StopReport, 'failures' | 'unproven' | 'brokenByOthers'> {
  const { broken, newFailing, couldNotRunBefore, alreadyFailing, unproven } = findings;
  const wasLeftRed = ({ name }: Failure): boolean => steps.some(({ red }) => red?.includes(name));
  // The old bytes cannot vouch for the agent's own tests. If it left one green, someone else has broken it since.
  const mayBeOwn = (failure: Failure): boolean =>
    wasLeftRed(failure) || unjudged.length > 0 || steps.some(({ red }) => !red);
  const own = [
    ...broken,
    ...[...newFailing, ...couldNotRunBefore].filter(mayBeOwn),
    ...[...alreadyFailing, ...unproven].filter(wasLeftRed),
  ];
  return {
    failures: [...new Set(own)],
    unproven: unproven.filter((failure) => !wasLeftRed(failure)),
    brokenByOthers: newFailing.filter((failure) => !mayBeOwn(failure)),
  };
}

/** The old bytes are tried in a copy: the agent's work is kept, and someone may commit it at any moment. */
async function testWholeSuites(
  context: Context,
  { steps, unjudged }: SessionState,
): Promise<{ findings: Findings; leftOut: LeftOut[]; turnedRed: Failure[] }> {
  const { blobs, home } = context;
  const changes = steps.map(({ files }) => files);
  const roots = [...workspacesOfChange(home, changes.flat()), ...unjudged].map(({ root }) => root);
  const workspaces = [...new Set(roots)].map((root) => openWorkspace(home, root));
  if (workspaces.length === 0) return { findings: NO_FINDINGS, leftOut: [], turnedRed: [] };
  return withLock(context, workspaces, async () => {
    await endBackgroundRuns(context, workspaces);
    const plan = await planTests(context, workspaces, { ...netChange(blobs, changes), stepFiles: [] });
    for (const workspace of workspaces) {
      const suites = await (unjudged.some(({ root }) => root === workspace.root)
        ? planAllowedSuites(context, workspace, workspace.root)
        : planReaders(
            context,
            workspace,
            plan.files.filter(({ path }) => plan.relevant.includes(path)),
          ));
      const planned = new Set(plan.suites.map(suiteKey));
      plan.suites.push(...suites.filter((one) => !planned.has(suiteKey(one))));
    }
    const since = Math.min(...[...steps, ...unjudged].map(({ at = 0 }) => at));
    const evidence = await gatherEvidence(context, plan, {
      purpose: { kind: 'stop', since, unjudged },
      oldBytes: { in: 'copy' },
      deadline: deadlineOf(context),
    });
    await rememberEvidence(context, plan, evidence, { stays: true });
    const turnedRed = evidence.suites.flatMap(({ findings, memory }) =>
      findings.alreadyFailing.filter((failure) => memory.isNewToPerson(failure)),
    );
    return { findings: evidence.findings, leftOut: plan.leftOut, turnedRed };
  });
}

/** The latest steps that touched a file where a failure shows, or else simply the latest. */
function likelyCauses(failures: readonly Failure[], steps: readonly Step[]): string[] {
  const places = new Set(failures.flatMap(({ file, origins }) => [file, ...origins.map((origin) => origin.file)]));
  const near = steps.filter(({ files }) => files.some(({ path }) => places.has(path)));
  return (near.length > 0 ? near : steps)
    .slice(-MAX_LIKELY)
    .reverse()
    .map(({ id }) => id);
}
