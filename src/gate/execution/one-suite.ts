// Selects the tests of one suite, and runs them on the bytes that are on disk.

import { resolve } from 'node:path';
import type { Impact } from '../../ledger/impact.ts';
import { findTest, type Ledger } from '../../ledger/ledger.ts';
import type { Findings } from '../../model/findings.ts';
import type { Profile } from '../../results/profiles.ts';
import type { SuiteMemory } from '../../results/suite-memory.ts';
import { mentionsOf } from '../../runners/shared/mentions.ts';
import { isProse } from '../../runners/shared/prose.ts';
import { chooseTests } from '../../selection/choice.ts';
import type { Context } from '../../sessions/context.ts';
import type { UnjudgedCommands } from '../../sessions/session.ts';
import { trySnapshot } from '../../sessions/snapshots.ts';
import { once } from '../../system/once.ts';
import { MAX_TIMEOUT_SECONDS } from '../../workspace/settings.ts';
import { compareSnapshots } from '../../workspace/snapshots/snapshot.ts';
import { obstructed } from '../decision.ts';
import { changedFunctions } from '../evidence/changed-functions.ts';
import { withRecordedReach } from '../evidence/recorded-reach.ts';
import { gatherSuiteEvidence, type SuiteEvidence } from '../evidence/suite-evidence.ts';
import type { OldRun, SuiteUnderTest } from '../evidence/suite-under-test.ts';
import { withTurnedRed } from '../evidence/turned-red.ts';
import { loadsNone } from '../evidence/unloaded-assets.ts';
import { isCode } from '../plan/relevance.ts';
import { mustRunInForeground, oldBytesShareData, whyDataForbids } from '../plan/suite-data.ts';
import type { PlannedSuite, TestPlan } from '../plan/test-plan.ts';
import { nameChangesOf } from '../steps/names.ts';
import { findRemaining } from '../steps/remaining.ts';
import { searchIn } from '../steps/search.ts';
import { writesOnlyTestData } from '../steps/test-data.ts';
import { isCompilerError, type StepInProject, unfinishedBy } from '../steps/unfinished.ts';
import { TestEdits } from '../test-edits/test-edits.ts';
import { mayRecord, openLedger } from './bookkeeping.ts';
import { aloneIfNeeded } from './data-guard.ts';
import { selectTests } from './jobs.ts';
import { needsAllFailures, type Purpose } from './purpose.ts';
import type { OpenSuite } from './recalling.ts';
import { hasPassedWhole, recallSuite } from './recalling.ts';
import type { RunOptions, Runs } from './runs.ts';

export interface EvidenceRequest extends RunOptions {
  purpose: Purpose;
  /** The suite is left for later unless its tests need less than this. */
  leftMs?: number;
}

export interface TestedSuite extends SuiteEvidence, OpenSuite {
  /** Files that changed in two runs in a row, so that the tests themselves must write them. */
  outputs?: string[];
}

/** Nobody waits for a background run, but one that hangs must not hold a core or a database for long. */
const BUDGETS_IN_BACKGROUND = 4;
const MIN_BACKGROUND_MS = 20_000;

/** Nothing records what a build or a background command replaced. */
const UNKNOWN_OLD_BYTES: OldRun = {
  run: { ended: 'unstarted', reason: 'the old bytes are not known' },
  ms: 0,
  inCopy: true,
};

const UNSAFE_OLD_BYTES: OldRun = {
  ...UNKNOWN_OLD_BYTES,
  run: { ended: 'unstarted', reason: "on the old bytes, the tests may use the user's database" },
};

export async function testSuite(
  context: Context,
  plan: TestPlan,
  planned: PlannedSuite,
  runs: Runs,
  request: EvidenceRequest,
): Promise<TestedSuite> {
  const { purpose } = request;
  const unjudged = unjudgedIn(purpose, planned);
  const open = recallSuite(context, planned, {
    files: unjudged ? undefined : plan.files,
    stepFiles: plan.stepFiles,
    since: purpose.kind === 'change' ? undefined : purpose.since,
  });
  // A stored pass may be that of a `check`, which does not show what the tests reach.
  const isReached = purpose.kind === 'stop' && planned.files.every(({ path }) => !purpose.unreached.includes(path));
  const isSettled = isReached && !unjudged?.builds && hasPassedWhole(open);
  const isUnwatched = purpose.kind === 'background' && !purpose.isAwaited;
  if (isSettled || (isUnwatched && mustRunInForeground(planned))) return notNeeded(open);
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
  const subject = subjectOf(context, planned, runs, { step, purpose, memory, ledger, budgetMs });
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

/** Nothing for a suite in which every failure counts as a mistake. */
function stepOf({
  files,
  suite: { outline },
  runner: { language, code },
  view,
}: PlannedSuite): StepInProject | undefined {
  return language && outline && { files, language, outline, search: searchIn(view, code) };
}

interface Circumstances {
  /** Given if the change may be unfinished. */
  step?: StepInProject;
  purpose: Purpose;
  memory: SuiteMemory;
  ledger: Ledger;
  budgetMs: number;
}

function subjectOf(
  context: Context,
  planned: PlannedSuite,
  runs: Runs,
  { step, purpose, memory, ledger, budgetMs }: Circumstances,
): SuiteUnderTest {
  const { suite, runner, commandChanged, files } = planned;
  return {
    suite,
    paths: files.map(({ path }) => path),
    budgetMs,
    commandChanged,
    memory,
    records: !!suite.recorder && mayRecord(context, memory.profile),
    testEdits: new TestEdits(files, suite),
    needsAllFailures: needsAllFailures(purpose),
    isHeldStep: !!step && purpose.kind === 'change' && purpose.hold !== undefined,
    writesOnlyTestData: !!step && writesOnlyTestData(suite.root, files),
    changedFunctions: once(() => (purpose.kind === 'change' ? changedFunctions(files) : [])),
    workLeft: step ? unfinishedBy(step) : () => [],
    passedBefore: (failure) => findTest(ledger, failure)?.status === 'passed',
    isCompilerError: (failure) => isCompilerError(failure, files, runner.language),
    firstRun: (scope, options) => runs.onNewBytes(planned, scope, budgetMs, options),
    run: (scope, limitMs = budgetMs) => runs.onNewBytes(planned, scope, limitMs),
    async runOld(scope, limitMs = budgetMs) {
      if (unjudgedIn(purpose, planned)) return UNKNOWN_OLD_BYTES;
      return oldBytesShareData(planned) ? UNSAFE_OLD_BYTES : runs.onOldBytes(planned, scope, limitMs);
    },
  };
}

function budgetOf(
  { isLateStop, isUnhurried }: Context,
  { purpose, deadline }: EvidenceRequest,
  planned: PlannedSuite,
  { wholeMs, slowestMs }: Profile,
): number {
  const ownMs = 1000 * Math.min(planned.settings.timeoutSeconds, MAX_TIMEOUT_SECONDS);
  // A suite that has never come to its end needs at least as long as its longest run.
  const knownMs =
    1000 * (isLateStop && !wholeMs ? BUDGETS_IN_BACKGROUND : 2) * Math.round((wholeMs || slowestMs) / 1000);
  // The stop has to do what no background run may. If nobody waits for it, it also gives time to a suite that was never timed.
  const isPatient =
    purpose.kind === 'background' ||
    (purpose.kind === 'stop' && (mustRunInForeground(planned) || (!!isLateStop && slowestMs === 0)));
  const wantedMs = Math.max(
    isUnhurried ? Number.POSITIVE_INFINITY : ownMs,
    purpose.kind === 'change' ? 0 : knownMs,
    isPatient ? Math.max(BUDGETS_IN_BACKGROUND * ownMs, MIN_BACKGROUND_MS) : 0,
  );
  return Math.min(wantedMs, 1000 * Math.max(1, Math.ceil((deadline - Date.now()) / 1000)));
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

function unjudgedIn(purpose: Purpose, { workspace }: PlannedSuite): UnjudgedCommands | undefined {
  return purpose.kind === 'stop' ? purpose.unjudged.find(({ root }) => root === workspace.root) : undefined;
}

function isPass({ obstacle, passed, ran }: Findings): boolean {
  return (!obstacle || obstacle.kind === 'deferred') && passed === ran;
}
