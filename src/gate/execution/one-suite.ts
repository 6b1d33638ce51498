// Selects the tests of one suite, and runs them on the bytes that are on disk.

import { recallSuite, type SuiteMemory } from '../../history/suite-memory.ts';
import { hasPassed, type Ledger } from '../../ledger/ledger.ts';
import type { Findings } from '../../model/findings.ts';
import { widened } from '../../runners/shared/import-graph.ts';
import { isProse } from '../../runners/shared/prose.ts';
import type { Context } from '../../sessions/context.ts';
import type { UnjudgedCommands } from '../../sessions/session.ts';
import { trySnapshot } from '../../sessions/snapshots.ts';
import { MAX_TIMEOUT_SECONDS } from '../../workspace/settings.ts';
import { compareSnapshots } from '../../workspace/snapshots/snapshot.ts';
import { obstructed } from '../decision.ts';
import { withRecordedReach } from '../evidence/recorded-reach.ts';
import { gatherSuiteEvidence, type SuiteEvidence } from '../evidence/suite-evidence.ts';
import type { OldRun, SuiteUnderTest } from '../evidence/suite-under-test.ts';
import { isCode } from '../plan/relevance.ts';
import { mustRunInForeground, oldBytesShareData, whyDataForbids } from '../plan/suite-data.ts';
import type { PlannedSuite, TestPlan } from '../plan/test-plan.ts';
import { findRemaining } from '../steps/remaining.ts';
import { writesOnlyTestData } from '../steps/test-data.ts';
import { isCompilerError, unfinishedBy } from '../steps/unfinished.ts';
import { TestEdits } from '../test-edits/test-edits.ts';
import { mayRecord, openLedger } from './bookkeeping.ts';
import { selectTests } from './jobs.ts';
import { needsAllFailures, type Purpose } from './purpose.ts';
import type { RunOptions, Runs } from './runs.ts';
import { scheduleFor } from './scheduling.ts';

export interface EvidenceRequest extends RunOptions {
  purpose: Purpose;
}

export interface TestedSuite extends SuiteEvidence {
  planned: PlannedSuite;
  memory: SuiteMemory;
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
  const { suite, workspace, snapshot } = planned;
  const { purpose } = request;
  const memory = recallSuite(context, {
    suite,
    workspace,
    snapshot,
    stepFiles: plan.stepFiles,
    hold: purpose.kind === 'change' ? purpose.hold : undefined,
    since: purpose.kind === 'change' ? undefined : purpose.since,
  });
  const notNeeded: TestedSuite = { planned, memory, findings: obstructed({ kind: 'not-needed' }) };
  if (purpose.kind === 'stop' && memory.wasAllGreen && !unjudgedIn(purpose, planned)?.builds) return notNeeded;
  if (purpose.kind === 'background' && mustRunInForeground(planned)) return notNeeded;
  const forbidden = (): TestedSuite | undefined => {
    const obstacle = whyDataForbids(planned);
    return obstacle && { planned, memory, findings: obstructed(obstacle) };
  };
  const refused = forbidden();
  if (refused) return refused;

  const budgetMs = budgetOf(request, planned, memory);
  const related = await selectTests(context, planned, budgetMs);
  // While the whole suite could not run, nothing was known of the tests outside any selection.
  const selection = memory.couldNotRun ? widened(related) : related;
  const stepFiles = purpose.kind === 'change' ? plan.stepFiles : [];
  const { ledger, impacts } = await openLedger(context, planned, { stepFiles, related, memory, limitMs: budgetMs });
  const schedule = scheduleFor(purpose, planned, { ledger, impacts, memory }, selection);
  if (schedule.selection.kind === 'none' && purpose.kind !== 'change') return notNeeded;

  const subject = subjectOf(context, planned, runs, { purpose, memory, ledger, budgetMs });
  const gather = async (): Promise<TestedSuite> => {
    const evidence = await gatherSuiteEvidence(subject, schedule, ledger);
    const { findings, ...rest } = withRecordedReach(evidence, impacts, schedule.selection, suite);
    // A run may just have shown that the tests change a file of the person's.
    return forbidden() ?? { ...rest, findings: withTimeOfDeferred(findings, planned), planned, memory };
  };
  const first = await gather();
  const { findings } = first;
  if (findings.unfinished.length > 0)
    return { ...first, findings: { ...findings, remaining: findRemaining(planned, findings.unfinished) } };

  // A pass is of the bytes on disk only if nobody saved another file while the tests ran.
  const mayBeStale = isPass(findings) && !runs.checkDisk().doubt;
  const changed = mayBeStale ? await othersChanged(context, plan, planned) : [];
  const rewritten = changed.filter((path) => !memory.isOutput(path));
  if (rewritten.length === 0) return first;
  const between = { ...planned, snapshot: await trySnapshot(context, workspace) };
  const second = await gather();
  const changedAgain = await othersChanged(context, plan, between);
  const outputs = changedAgain.filter((path) => rewritten.includes(path) && !isCode(path));
  // Unless the tests wrote them all, neither run was surely of the snapshot's bytes.
  return { ...second, ledger: outputs.length === rewritten.length ? second.ledger : ledger, outputs };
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

function subjectOf(
  context: Context,
  planned: PlannedSuite,
  runs: Runs,
  { purpose, memory, ledger, budgetMs }: { purpose: Purpose; memory: SuiteMemory; ledger: Ledger; budgetMs: number },
): SuiteUnderTest {
  const { suite, runner, commandChanged, files } = planned;
  const isStep = purpose.kind === 'change' && purpose.allowsUnfinished && !!suite.outline;
  const language = isStep ? runner.language : undefined;
  return {
    suite,
    budgetMs,
    commandChanged,
    memory,
    records: !!suite.recorder && mayRecord(context, memory),
    testEdits: new TestEdits(files, suite),
    needsAllFailures: needsAllFailures(purpose),
    isHeldStep: isStep && !!language && purpose.hold !== undefined,
    writesOnlyTestData: !!language && writesOnlyTestData(suite.root, files),
    workLeft: language ? unfinishedBy(files, language) : () => [],
    passedBefore: (failure) => hasPassed(ledger, failure),
    isCompilerError: (failure) => isCompilerError(failure, files, runner.language),
    firstRun: (scope, options) => runs.onNewBytes(planned, scope, budgetMs, options),
    run: (scope, limitMs = budgetMs) => runs.onNewBytes(planned, scope, limitMs),
    async runOld(scope, limitMs = budgetMs) {
      if (unjudgedIn(purpose, planned)) return UNKNOWN_OLD_BYTES;
      return oldBytesShareData(planned) ? UNSAFE_OLD_BYTES : runs.onOldBytes(planned, scope, limitMs);
    },
  };
}

function budgetOf({ purpose, deadline }: EvidenceRequest, planned: PlannedSuite, memory: SuiteMemory): number {
  const ownMs = 1000 * Math.min(planned.settings.timeoutSeconds, MAX_TIMEOUT_SECONDS);
  const knownMs = 2000 * Math.round(memory.wholeMs / 1000);
  // The stop has to do what no background run may.
  const isPatient = purpose.kind === 'background' || (purpose.kind === 'stop' && mustRunInForeground(planned));
  const wantedMs = Math.max(
    ownMs,
    purpose.kind === 'change' ? 0 : knownMs,
    isPatient ? Math.max(BUDGETS_IN_BACKGROUND * ownMs, MIN_BACKGROUND_MS) : 0,
  );
  return Math.min(wantedMs, 1000 * Math.max(1, Math.ceil((deadline - Date.now()) / 1000)));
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
