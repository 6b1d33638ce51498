// Runs every suite that an agent's work can have touched, whole, against the tree without that work.

import { type Failure, type Findings, NO_FINDINGS, type Obstacle, ranWhole } from '../../model/findings.ts';
import type { Review } from '../../model/review.ts';
import { suiteKey } from '../../runners/detection.ts';
import { endWorkers } from '../../scheduling/workers.ts';
import { type Context, deadlineOf } from '../../sessions/context.ts';
import { startOf, type Work } from '../../sessions/session.ts';
import { workspacesOfSteps } from '../../sessions/steps.ts';
import { openWorkspace } from '../../workspace/workspace.ts';
import { netSteps } from '../capture/net-steps.ts';
import { gatherEvidence } from '../execution/gathering.ts';
import { withLock } from '../execution/lock.ts';
import type { TestedSuite } from '../execution/one-suite.ts';
import { rememberEvidence } from '../execution/remembering.ts';
import { planAllowedSuites } from '../plan/all-suites.ts';
import { planReaders } from '../plan/readers.ts';
import { type PlannedSuite, planTests } from '../plan/test-plan.ts';
import { findWeakened } from './weakened.ts';

export interface WholeSuites
  extends Pick<Review, 'notes' | 'leftOut' | 'passed' | 'passedCommands' | 'lost' | 'changedExpectations' | 'blinded'> {
  findings: Findings;
  suites: PlannedSuite[];
  /** The failures that are there without the work too, and that the person does not know of. */
  turnedRed: Failure[];
  /** Those whose every test is accounted for. */
  settled: PlannedSuite[];
}

export function untested(obstacle?: Obstacle): WholeSuites {
  const ofTests = { passed: 0, passedCommands: [], lost: [], changedExpectations: [], blinded: [], turnedRed: [] };
  return { ...ofTests, findings: { ...NO_FINDINGS, obstacle }, suites: [], notes: [], leftOut: [], settled: [] };
}

/** The old bytes are tried in a copy: the agent's work is kept, and someone may commit it at any moment. */
export async function testWholeSuites(context: Context, { steps, unjudged, isBranch }: Work): Promise<WholeSuites> {
  const roots = [...workspacesOfSteps(context, steps), ...unjudged].map(({ root }) => root);
  const workspaces = [...new Set(roots)].map((root) => openWorkspace(context.home, root));
  if (workspaces.length === 0) return untested();
  return withLock(context, workspaces, async () => {
    for (const workspace of workspaces) await endWorkers(workspace, context.session.id);
    const { change, isPartlyElsewhere } = netSteps(context, steps);
    const asked = await planTests(context, workspaces, { ...change, stepFiles: isBranch ? change.files : [] });
    // A branch is judged by its base's settings, and leaves no pin behind.
    const plan = { ...asked, stepFiles: [], pins: [] };
    if (isPartlyElsewhere) plan.obstacles.push({ kind: 'other-branch' });
    const relevant = plan.files.filter(({ path }) => plan.relevant.includes(path));
    for (const workspace of workspaces) {
      const suites = await (unjudged.some(({ root }) => root === workspace.root)
        ? planAllowedSuites(context, workspace, workspace.root)
        : planReaders(context, workspace, relevant));
      const planned = new Set(plan.suites.map(suiteKey));
      plan.suites.push(...suites.filter((one) => !planned.has(suiteKey(one))));
    }
    const since = startOf([...steps, ...unjudged]);
    const evidence = await gatherEvidence(context, plan, {
      purpose: { kind: 'stop', since, unjudged, unreached: steps.flatMap((step) => step.unreached ?? []) },
      oldBytes: { in: 'copy' },
      deadline: deadlineOf(context),
    });
    await rememberEvidence(context, plan, evidence, { stays: true });
    const turnedRed = evidence.suites.flatMap(({ findings, memory }) =>
      findings.alreadyFailing.filter((failure) => memory.isNewToPerson(failure)),
    );
    const settled = evidence.suites.filter(
      ({ findings }) => ranWhole(findings) || findings.obstacle?.kind === 'not-needed',
    );
    const isReached = unjudged.length > 0 || evidence.findings.unreached.length < plan.relevant.length;
    return {
      ...countPasses(isReached ? settled : []),
      ...findWeakened(context, evidence.suites, steps),
      findings: evidence.findings,
      suites: plan.suites,
      notes: plan.notes,
      leftOut: plan.leftOut,
      turnedRed,
      settled: settled.map(({ planned }) => planned),
    };
  });
}

function countPasses(suites: readonly TestedSuite[]): Pick<Review, 'passed' | 'passedCommands'> {
  const all = suites.flatMap(({ findings, storedPass }) => (ranWhole(findings) ? findings : (storedPass ?? [])));
  const byTest = all.filter(({ wholeCommands }) => wholeCommands.length === 0);
  return {
    passed: byTest.reduce((sum, { passed }) => sum + passed, 0),
    passedCommands: all.flatMap(({ wholeCommands, passed, ran }) => (passed === ran ? wholeCommands : [])),
  };
}
