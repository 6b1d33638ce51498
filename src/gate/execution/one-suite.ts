// Selects the tests of one suite, and runs them on the bytes that are on disk.

import { resolve } from 'node:path';
import type { Impact } from '../../ledger/impact.ts';
import type { Findings } from '../../model/findings.ts';
import { mentionsOf } from '../../runners/shared/mentions.ts';
import { isProse } from '../../runners/shared/prose.ts';
import { chooseTests } from '../../selection/choice.ts';
import type { Context } from '../../sessions/context.ts';
import { trySnapshot } from '../../sessions/snapshots.ts';
import { compareSnapshots } from '../../workspace/snapshots/snapshot.ts';
import { obstructed } from '../decision.ts';
import { withRecordedReach } from '../evidence/recorded-reach.ts';
import { gatherSuiteEvidence, type SuiteEvidence } from '../evidence/suite-evidence.ts';
import { withTurnedRed } from '../evidence/turned-red.ts';
import { loadsNone } from '../evidence/unloaded-assets.ts';
import { isCode } from '../plan/relevance.ts';
import { mustRunInForeground, whyDataForbids } from '../plan/suite-data.ts';
import type { PlannedSuite, TestPlan } from '../plan/test-plan.ts';
import { nameChangesOf } from '../steps/names.ts';
import { findRemaining } from '../steps/remaining.ts';
import { openLedger } from './bookkeeping.ts';
import { budgetOf } from './budget.ts';
import { aloneIfNeeded } from './data-guard.ts';
import { selectTests } from './jobs.ts';
import { needsAllFailures, type Purpose, unjudgedIn } from './purpose.ts';
import { type OpenSuite, recallSuite, recallWhole } from './recalling.ts';
import type { RunOptions, Runs } from './runs.ts';
import { stepOf, subjectOf } from './subject.ts';

export interface EvidenceRequest extends RunOptions {
  purpose: Purpose;
  /** The suite is left for later unless its tests need less than this. */
  leftMs?: number;
}

export interface TestedSuite extends SuiteEvidence, OpenSuite {
  /** Files that changed in two runs in a row, so that the tests themselves must write them. */
  outputs?: string[];
  /** How the whole suite passed on these bytes earlier, if that spared it a run. */
  storedPass?: Findings;
}

export async function testSuite(
  context: Context,
  plan: TestPlan,
  planned: PlannedSuite,
  runs: Runs,
  request: EvidenceRequest,
): Promise<TestedSuite> {
  const { purpose } = request;
  const unjudged = unjudgedIn(purpose, planned.workspace);
  const open = recallSuite(context, planned, {
    files: unjudged ? undefined : plan.files,
    stepFiles: plan.stepFiles,
    since: purpose.kind === 'change' ? undefined : purpose.since,
  });
  // A stored pass may be that of a `check`, which does not show what the tests reach.
  const isReached = purpose.kind === 'stop' && planned.files.every(({ path }) => !purpose.unreached.includes(path));
  const stored = isReached && !unjudged?.builds ? recallWhole(open) : undefined;
  if (stored?.alreadyFailing.length === 0) return { ...notNeeded(open), storedPass: stored };
  const isUnwatched = purpose.kind === 'background' && !purpose.isAwaited;
  if (isUnwatched && mustRunInForeground(planned)) return notNeeded(open);
  return (
    forbidden(open) ??
    leftForLater(open, request, 0) ??
    aloneIfNeeded(context, planned, () => chooseAndRun(context, plan, open, runs, request))
  );
}

async function chooseAndRun(
  context: Context,
  plan: TestPlan,
  open: OpenSuite,
  runs: Runs,
  request: EvidenceRequest,
): Promise<TestedSuite> {
  const { planned, memory } = open;
  const { suite, runner, workspace } = planned;
  const { purpose } = request;
  const budgetMs = budgetOf(context, request, planned, memory.profile);
  const related = await selectTests(context, planned, budgetMs);
  const { stepFiles } = plan;
  const { ledger, impacts, beforeStep } = await openLedger(context, open, { stepFiles, related, limitMs: budgetMs });
  const isOneStep = purpose.kind === 'change' && purpose.hold === undefined;
  if (isOneStep && beforeStep && !runner.language?.isCompiled && loadsNone(beforeStep, planned))
    return { ...open, findings: obstructed({ kind: 'unreached' }), ledger: beforeStep };
  const [hasRecorder, builds] = [!!suite.recorder, buildsFor(planned, impacts)];
  const stepped = impacts.map(({ file }) => file);
  const mentions = mentionsOf(stepped, (file) => planned.view.read(resolve(suite.root, file)));
  const schedule = chooseTests(purpose, { ledger, impacts, memory, related, hasRecorder, builds, mentions });
  if (schedule.selection.kind === 'none' && purpose.kind !== 'change') return notNeeded(open);
  const later = leftForLater(open, request, schedule.ms ?? 0);
  if (later) return later;

  const step = purpose.kind === 'change' && purpose.allowsUnfinished ? stepOf(planned) : undefined;
  const subject = subjectOf(context, open, runs, { step, purpose, ledger, budgetMs });
  const gather = async (): Promise<TestedSuite> => {
    const evidence = await gatherSuiteEvidence(subject, schedule, ledger);
    const { findings, ...rest } = withRecordedReach(evidence, impacts, schedule.selection, suite);
    const told = isOneStep ? withTurnedRed(findings, memory, beforeStep) : findings;
    // A run may just have shown that the tests change a file of the person's.
    return forbidden(open) ?? { ...rest, ...open, findings: withTimeOfDeferred(told, planned) };
  };
  const first = await gather();
  const { findings } = first;
  if (step && findings.unfinished.length > 0)
    return { ...first, findings: { ...findings, remaining: findRemaining(step, suite, findings.unfinished) } };

  // A pass is of the bytes on disk only if nobody saved another file while the tests ran.
  const mayBeStale = isPass(findings) && !runs.checkDisk().doubt;
  const changed = mayBeStale ? await othersChanged(context, plan, planned) : [];
  const rewritten = changed.filter((path) => !memory.profile.outputs.includes(path));
  if (rewritten.length === 0) return first;
  const between = { ...planned, snapshot: await trySnapshot(context, workspace) };
  const second = await gather();
  const changedAgain = await othersChanged(context, plan, between);
  const outputs = changedAgain.filter((path) => rewritten.includes(path) && !isCode(path));
  // Unless the tests wrote them all, neither run was surely of the snapshot's bytes.
  return outputs.length === rewritten.length ? { ...second, outputs } : { ...second, outputs, ledger, tree: undefined };
}

function notNeeded(open: OpenSuite): TestedSuite {
  return { ...open, findings: obstructed({ kind: 'not-needed' }) };
}

/** A hold has to see again all that was red. */
function leftForLater(
  open: OpenSuite,
  { leftMs, purpose }: EvidenceRequest,
  neededMs: number,
): TestedSuite | undefined {
  if (leftMs === undefined || neededMs < leftMs || (needsAllFailures(purpose) && open.memory.red.length > 0))
    return undefined;
  const findings = { ...obstructed({ kind: 'deferred' }), isPartial: true };
  return { ...open, findings: withTimeOfDeferred(findings, open.planned) };
}

function forbidden(open: OpenSuite): TestedSuite | undefined {
  const obstacle = whyDataForbids(open.planned);
  return obstacle && { ...open, findings: obstructed(obstacle) };
}

/** The files outside the change that were rewritten since the suite's snapshot, prose aside. */
export async function othersChanged(
  context: Context,
  { files }: TestPlan,
  { workspace, snapshot, view }: PlannedSuite,
): Promise<string[]> {
  const now = snapshot && (await trySnapshot(context, workspace, view.settings(workspace.root)));
  const own = new Set(files.map(({ path }) => path));
  return (now ? compareSnapshots(context.blobs, workspace.root, snapshot, now) : [])
    .filter(({ path, before }) => before.kind === 'file' && !own.has(path) && !isProse(path))
    .map(({ path }) => path);
}

function buildsFor({ runner }: PlannedSuite, impacts: readonly Impact[]): 'own' | 'all' | undefined {
  if (!runner.language?.isCompiled) return undefined;
  const outsideBodies = impacts.filter(({ owes }) => owes !== 'nobody').map(({ file }) => file);
  const { removed, newSignatures, changesShapes } = nameChangesOf(outsideBodies);
  return changesShapes || removed.length + newSignatures.length > 0 ? 'all' : 'own';
}

function withTimeOfDeferred(findings: Findings, planned: PlannedSuite): Findings {
  const { obstacle } = findings;
  const waits = obstacle?.kind === 'deferred' && mustRunInForeground(planned);
  return waits ? { ...findings, obstacle: { ...obstacle, untilStop: true } } : findings;
}

function isPass({ obstacle, passed, ran }: Findings): boolean {
  return (!obstacle || obstacle.kind === 'deferred') && passed === ran;
}
