// The agent hears each remark once, with whatever answer comes next.

import type { BlindedTest } from '../../model/review.ts';
import { remarkOnBlinded, remarkOnLines, remarkOnNewTests } from '../../report/remarks.ts';
import { readLedger } from '../../results/ledgers.ts';
import { nameOfSuite } from '../../results/suite-results.ts';
import { isProse } from '../../runners/shared/prose.ts';
import { type Context, deadlineOf, readerOf } from '../../sessions/context.ts';
import type { NewsOf } from '../../sessions/inbox.ts';
import { isMidStep } from '../../sessions/progress.ts';
import { trySnapshot } from '../../sessions/snapshots.ts';
import { digest } from '../../system/digest.ts';
import { readText } from '../../system/files.ts';
import { isWithin } from '../../system/paths.ts';
import { changesBetween } from '../../workspace/snapshots/snapshot.ts';
import { openWorkspace, type Workspace } from '../../workspace/workspace.ts';
import { netSteps } from '../capture/net-steps.ts';
import type { Evidence } from '../execution/gathering.ts';
import { isCode } from '../plan/relevance.ts';
import { planTests } from '../plan/test-plan.ts';
import { TestEdits } from '../test-edits/test-edits.ts';
import { findBlinded } from './blinded.ts';
import { findRemarks } from './remarks.ts';

/** What taking back hunks may cost in one pause of the model. `report` tries the rest. */
const HUNKS_MS = 30_000;

/** Whether an agent in a harness has changed code here, and that work is whole and owes no test. */
export function mayDrawRemarks({ isStepwise, session }: Context, { root }: Workspace): boolean {
  const state = session.read();
  const paths = state.steps.flatMap(({ files }) => files.map(({ path }) => path));
  const isSettled = !isMidStep(state) && state.steps.every(({ owesTests }) => !owesTests);
  return !!isStepwise && isSettled && paths.some((path) => isWithin(root, path) && isCode(path));
}

export async function leaveRemarks(context: Context, workspace: Workspace): Promise<void> {
  const { suites } = await planTests(context, [workspace], netSteps(context, context.session.read().steps).change);
  const effort = { deadline: deadlineOf(context), triesHunks: false, isInBackground: true };
  const remarks = await findRemarks(context, suites, effort);
  const { root } = workspace;
  context.session.inbox.put({ kind: 'remarks', root, snapshot: suites[0]?.snapshot, remarks }, root);
  await findRemarks(context, suites, { ...effort, deadline: Date.now() + HUNKS_MS, triesHunks: true });
}

export async function tellRemarks(context: Context, { root, snapshot, remarks }: NewsOf<'remarks'>): Promise<string[]> {
  if (remarks.linesNotRun.length + remarks.testsPassingBefore.length === 0) return [];
  const now = await trySnapshot(context, openWorkspace(context.home, root));
  if (!changesBetween(context.blobs, root, snapshot, now)?.every(({ path }) => isProse(path))) return [];
  const isNew = (...parts: unknown[]): boolean => context.session.isFirstMention(digest(JSON.stringify(parts)));
  // Its verdict has told the agent of a file that no test loads.
  const unloaded = context.session.read().steps.flatMap(({ unreached = [] }) => unreached);
  // A line is known by its text, since it may move.
  const lines = remarks.linesNotRun
    .filter(({ file }) => !unloaded.includes(file))
    .filter(({ file, line }) => isNew(file, readText(file).split('\n')[line - 1]));
  const tests = remarks.testsPassingBefore.filter(({ file, name }) => isNew(file, name));
  return [remarkOnLines(lines, readerOf(context)), remarkOnNewTests(tests)].filter(Boolean);
}

/** Call it before the step's ledgers are stored. */
export function noteBlinded(context: Context, stepId: string, { suites }: Evidence): void {
  const blinded = suites.flatMap(({ planned, ledger }): BlindedTest[] => {
    const { files, suite, workspace } = planned;
    const edits = new TestEdits(files, suite);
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
