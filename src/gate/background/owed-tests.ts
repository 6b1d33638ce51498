// Runs the tests that an answer of `SO FAR` left, and puts their outcome in the agent's inbox.

import { noteOwedTestsPassed } from '../../history/records.ts';
import type { Unreached } from '../../runners/runner.ts';
import { type Context, deadlineOf } from '../../sessions/context.ts';
import { afterOwedTests } from '../../sessions/progress.ts';
import type { SessionState, Step } from '../../sessions/session.ts';
import { isWithin } from '../../system/paths.ts';
import { type Workspace, workspacesOfChange } from '../../workspace/workspace.ts';
import { netSteps } from '../capture/net-steps.ts';
import { gatherEvidence } from '../execution/gathering.ts';
import { rememberEvidence } from '../execution/remembering.ts';
import { mustRunInForeground } from '../plan/suite-data.ts';
import { planTests } from '../plan/test-plan.ts';
import { leaveLateFailures } from './late-failures.ts';

/** What is left after a portion. */
export interface Owed {
  tests: number;
  /** The changed files that no test has reached so far. */
  unreached: Unreached[];
}

/** The first step that owes tests here, and all after it. In a hold the tree is red anyway, and its last step owes for all. */
export function stepsSinceOwing({ steps, hold }: SessionState, { root }: Workspace): Step[] {
  const own = steps.filter(({ files }) => files.some(({ path }) => isWithin(root, path)));
  const first = own.findIndex(({ owesTests }) => owesTests);
  return hold || first < 0 ? [] : own.slice(first);
}

/** Tests those steps as one change, for a few seconds. Gives nothing if there is no point in going on. */
export async function runOwedPortion(
  context: Context,
  workspace: Workspace,
  { earlier, isAwaited }: { earlier?: Owed; isAwaited?: boolean } = {},
): Promise<Owed | undefined> {
  const steps = stepsSinceOwing(context.session.read(), workspace);
  const [first] = steps;
  if (!first) return undefined;
  const plan = await planTests(context, [workspace], netSteps(context, steps).change);
  const evidence = await gatherEvidence(context, plan, {
    purpose: { kind: 'background', since: first.at ?? 0, isFirst: !earlier, isAwaited },
    oldBytes: { in: 'copy' },
    deadline: deadlineOf(context),
  });
  if (evidence.doubt) return undefined;
  await rememberEvidence(context, plan, evidence, { stays: true });
  if (leaveLateFailures(context, evidence, steps)) return undefined;

  const obstacles = evidence.suites.flatMap(({ findings }) => findings.obstacle ?? []);
  const tests = obstacles.reduce((sum, one) => sum + (one.kind === 'deferred' ? (one.tests ?? 0) : 0), 0);
  const open =
    earlier?.unreached.map(({ path }) => path) ?? steps.flatMap((step) => (step.owesTests && step.unreached) || []);
  const unreached = evidence.findings.unreached.filter(({ path }) => open.includes(path));
  if (tests > 0) return tests < (earlier?.tests ?? Number.POSITIVE_INFINITY) ? { tests, unreached } : undefined;

  const haveRun =
    obstacles.every(({ kind }) => kind === 'not-needed') && (isAwaited || !plan.suites.some(mustRunInForeground));
  const owing = steps.filter(
    ({ owesTests, files }) => owesTests && workspacesOfChange(context.home, files).length === 1,
  );
  const ids = owing.map(({ id }) => id);
  context.session.update((state) => afterOwedTests(state, ids));
  if (!haveRun || plan.suites.length === 0 || ids.length === 0) return undefined;
  const passed = noteOwedTestsPassed(context.home, owing, unreached);
  const awaited = owing.filter(({ hadFinalAnswer }) => !hadFinalAnswer).map(({ id }) => id);
  const told = unreached.length > 0 ? awaited.filter((id) => !passed.includes(id)) : awaited;
  context.session.inbox.put({ kind: 'owed-tests-ended', ids: told, unreached }, workspace.root);
  return undefined;
}
