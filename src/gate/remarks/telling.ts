// Finds remarks while an agent works, and leaves them in its inbox.

import type { BlindedTest } from '../../model/review.ts';
import { remarkOnBlinded } from '../../report/remarks.ts';
import { readLedger } from '../../results/ledgers.ts';
import { nameOfSuite } from '../../results/suite-results.ts';
import { type Context, deadlineOf } from '../../sessions/context.ts';
import { isMidStep } from '../../sessions/progress.ts';
import { pathsOfSteps } from '../../sessions/steps.ts';
import { isWithin } from '../../system/paths.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { netSteps } from '../capture/net-steps.ts';
import type { Evidence } from '../execution/gathering.ts';
import { isCode } from '../plan/relevance.ts';
import { planTests } from '../plan/test-plan.ts';
import { testEditsOf } from '../test-edits/test-edits.ts';
import { findBlinded } from './blinded.ts';
import { findRemarks } from './remarks.ts';

/** What taking back hunks may cost in one pause of the model. `report` tries the rest. */
const HUNKS_MS = 30_000;

/** Whether an agent in a harness has changed code here, and that work is whole and owes no test. */
export function mayDrawRemarks({ isStepwise, session }: Context, { root }: Workspace): boolean {
  const state = session.read();
  const isSettled = !isMidStep(state) && state.steps.every(({ owesTests }) => !owesTests);
  return !!isStepwise && isSettled && pathsOfSteps(state.steps).some((path) => isWithin(root, path) && isCode(path));
}

export async function leaveRemarks(context: Context, workspace: Workspace): Promise<void> {
  const { suites } = await planTests(context, [workspace], netSteps(context, context.session.read().steps).change);
  const effort = { deadline: deadlineOf(context), triesHunks: false, isInBackground: true };
  const remarks = await findRemarks(context, suites, effort);
  const { root } = workspace;
  context.session.inbox.put({ kind: 'remarks', root, snapshot: suites[0]?.snapshot, remarks }, root);
  // The agent is not told of hunks. Their trials are stored, so that `report` has less to run.
  await findRemarks(context, suites, { ...effort, deadline: Date.now() + HUNKS_MS, triesHunks: true });
}

/** Call it before the step's ledgers are stored. */
export function noteBlinded(context: Context, stepId: string, { suites }: Evidence): void {
  const blinded = suites.flatMap(({ planned, ledger }): BlindedTest[] => {
    const { suite, workspace } = planned;
    const edits = testEditsOf(planned);
    const before = ledger && edits.mayAddCases && readLedger(context.home, workspace, nameOfSuite(suite))?.ledger;
    const step = { root: suite.root, changesCode: edits.changesCode, wasEdited: edits.touches.bind(edits) };
    return before ? findBlinded(before, ledger, step) : [];
  });
  if (blinded.length === 0) return;
  context.session.update(({ steps }) => ({
    steps: steps.map((step) => (step.id === stepId ? { ...step, blinded } : step)),
  }));
  context.session.inbox.putText(remarkOnBlinded(blinded));
}
