// Runs the suites of a plan, and sums up what they say.

import { recallSuite, type SuiteMemory } from '../../history/suite-memory.ts';
import { hasPassed } from '../../ledger/ledger.ts';
import type { Schedule } from '../../ledger/schedule.ts';
import type { Findings, Note } from '../../model/findings.ts';
import { widened } from '../../runners/shared/import-graph.ts';
import { isProse } from '../../runners/shared/prose.ts';
import type { Context } from '../../sessions/context.ts';
import { trySnapshot } from '../../sessions/snapshots.ts';
import type { FileChange } from '../../workspace/entry.ts';
import { MAX_TIMEOUT_SECONDS } from '../../workspace/settings.ts';
import { compareSnapshots } from '../../workspace/snapshots/snapshot.ts';
import { combine, obstructed } from '../decision.ts';
import { type SuiteReach, withReach } from '../evidence/reach.ts';
import { withRecordedReach } from '../evidence/recorded-reach.ts';
import { gatherSuiteEvidence, type SuiteEvidence } from '../evidence/suite-evidence.ts';
import type { OldRun, SuiteUnderTest } from '../evidence/suite-under-test.ts';
import { isCode } from '../plan/relevance.ts';
import type { PlannedSuite, TestPlan } from '../plan/test-plan.ts';
import { findRemaining } from '../steps/remaining.ts';
import { writesOnlyTestData } from '../steps/test-data.ts';
import { isCompilerError, unfinishedBy } from '../steps/unfinished.ts';
import { TestEdits } from '../test-edits/test-edits.ts';
import { mayRecord, openLedger } from './bookkeeping.ts';
import { selectTests } from './jobs.ts';
import { needsAllFailures, type Purpose } from './purpose.ts';
import { type RunOptions, Runs, type SideEvents } from './runs.ts';
import { scheduleFor } from './scheduling.ts';

export interface EvidenceRequest extends RunOptions {
  purpose: Purpose;
}

export interface Evidence extends Omit<SideEvents, 'files'> {
  purpose: Purpose;
  findings: Findings;
  suites: TestedSuite[];
  /** Those of the plan, as they are on disk now. */
  stepFiles: FileChange[];
  /** Other files that changed while a breaking change was tested. */
  sideEffects: string[];
  notes: Note[];
}

export interface TestedSuite extends SuiteEvidence {
  planned: PlannedSuite;
  memory: SuiteMemory;
  /** Files that changed in two runs in a row, so that the tests themselves must write them. */
  outputs?: string[];
}

/** Nothing records what a build or a background command replaced. */
const UNKNOWN_OLD_BYTES: OldRun = {
  run: { ended: 'unstarted', reason: 'the old bytes are not known' },
  ms: 0,
  inCopy: true,
};

export async function gatherEvidence(context: Context, plan: TestPlan, request: EvidenceRequest): Promise<Evidence> {
  const runs = new Runs(context, [...plan.files], request);
  const suites: TestedSuite[] = [];
  const sideEffects: string[] = [];
  for (const planned of plan.suites) {
    const tested = await testSuite(context, plan, planned, runs, request);
    suites.push(tested);
    if (tested.findings.broken.length === 0 || needsAllFailures(request.purpose)) continue;
    sideEffects.push(...(await othersChanged(context, plan, planned)));
    break;
  }

  const { files, ...sideEvents } = runs.checkDisk();
  const current = new Map(files.map(({ path, after }) => [path, after]));
  const combined = combine([...plan.obstacles.map(obstructed), ...suites.map(({ findings }) => findings)]);
  const findings = withReach(toldOnce(combined, plan, request.purpose), plan.relevant, suites.map(reachOf));
  return {
    ...sideEvents,
    purpose: request.purpose,
    findings:
      sideEvents.doubt === 'changed-meanwhile' ? { ...findings, obstacle: { kind: 'changed-meanwhile' } } : findings,
    suites,
    stepFiles: plan.stepFiles.map((file) => ({ ...file, after: current.get(file.path) ?? file.after })),
    sideEffects,
    notes: suites.flatMap(newProbeFailure),
  };
}

async function testSuite(
  context: Context,
  plan: TestPlan,
  planned: PlannedSuite,
  runs: Runs,
  { purpose, deadline }: EvidenceRequest,
): Promise<TestedSuite> {
  const { suite, workspace, snapshot, settings, commandChanged, files } = planned;
  const stop = purpose.kind === 'stop' ? purpose : undefined;
  const hold = purpose.kind === 'change' ? purpose.hold : undefined;
  const unjudged = stop?.unjudged.find(({ root }) => root === workspace.root);
  const memory = recallSuite(context, {
    suite,
    workspace,
    snapshot,
    stepFiles: plan.stepFiles,
    hold,
    since: purpose.kind === 'change' ? undefined : purpose.since,
  });
  if (stop && memory.wasAllGreen && !unjudged?.builds)
    return { planned, memory, findings: obstructed({ kind: 'not-needed' }) };

  const secondsLeft = Math.max(1, Math.ceil((deadline - Date.now()) / 1000));
  const budgetMs =
    1000 *
    (purpose.kind === 'background' ? secondsLeft : Math.min(settings.timeoutSeconds, MAX_TIMEOUT_SECONDS, secondsLeft));
  const related = await selectTests(context, planned, budgetMs);
  // While the whole suite could not run, nothing was known of the tests outside any selection.
  const selection = memory.couldNotRun ? widened(related) : related;
  const stepFiles = purpose.kind === 'change' ? plan.stepFiles : [];
  const open = await openLedger(context, planned, { stepFiles, related, memory, limitMs: budgetMs });
  const schedule = scheduleFor(purpose, planned, { ...open, memory }, selection);
  if (schedule.selection.kind === 'none' && purpose.kind !== 'change')
    return { planned, memory, findings: obstructed({ kind: 'not-needed' }) };

  const records = !!suite.recorder && mayRecord(context, memory);
  const language = purpose.kind === 'change' && purpose.allowsUnfinished && suite.outline && planned.runner.language;
  const subject: SuiteUnderTest = {
    suite,
    budgetMs,
    commandChanged,
    memory,
    records,
    testEdits: new TestEdits(files, suite),
    needsAllFailures: needsAllFailures(purpose),
    isHeldStep: !!language && hold !== undefined,
    writesOnlyTestData: !!language && writesOnlyTestData(suite.root, files),
    workLeft: language ? unfinishedBy(files, language) : () => undefined,
    passedBefore: (failure) => hasPassed(open.ledger, failure),
    isCompilerError: (failure) => isCompilerError(failure, files, planned.runner.language),
    firstRun: (scope, options) => runs.onNewBytes(planned, scope, budgetMs, options),
    run: (scope, limitMs = budgetMs) => runs.onNewBytes(planned, scope, limitMs),
    runOld: async (scope, limitMs = budgetMs) =>
      unjudged ? UNKNOWN_OLD_BYTES : runs.onOldBytes(planned, scope, limitMs),
  };

  const gather = async (wanted: Schedule): Promise<SuiteEvidence> =>
    withRecordedReach(await gatherSuiteEvidence(subject, wanted, open.ledger), open.impacts, wanted.selection, suite);
  const first = await gather(schedule);
  const { unfinished } = first.findings;
  if (unfinished.length > 0)
    return {
      ...first,
      findings: { ...first.findings, remaining: findRemaining(planned, unfinished) },
      planned,
      memory,
    };
  // A pass is of the bytes on disk only if nobody saved another file while the tests ran.
  const { obstacle, passed, ran } = first.findings;
  const isPass = (!obstacle || obstacle.kind === 'deferred') && passed === ran && !runs.checkDisk().doubt;
  const rewritten = isPass
    ? (await othersChanged(context, plan, planned)).filter((path) => !memory.isOutput(path))
    : [];
  if (rewritten.length === 0) return { ...first, planned, memory };
  const between = { ...planned, snapshot: await trySnapshot(context, workspace) };
  const second = await gather(schedule);
  const outputs = (await othersChanged(context, plan, between)).filter(
    (path) => rewritten.includes(path) && !isCode(path),
  );
  // Neither run was surely of the snapshot's bytes.
  const ledger = outputs.length === rewritten.length ? second.ledger : open.ledger;
  return { ...second, ledger, planned, memory, outputs };
}

/** A hold is tested as a whole, but the expectations that its earlier steps changed were told then. */
function toldOnce(findings: Findings, { stepFiles }: TestPlan, purpose: Purpose): Findings {
  if (purpose.kind !== 'change' || purpose.hold === undefined) return findings;
  const changedExpectations = findings.changedExpectations.filter(({ file }) =>
    stepFiles.some(({ path }) => path === file),
  );
  return { ...findings, changedExpectations };
}

/** The files outside the change that were rewritten since the suite's snapshot, prose aside. */
async function othersChanged(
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

function reachOf({ planned, findings, results }: TestedSuite): SuiteReach {
  // A suite that has just passed on this tree was not run again.
  const ran = findings.obstacle?.kind === 'not-needed' ? 1 : findings.ran;
  return { paths: planned.files.map(({ path }) => path), ran, unreached: results?.unreached ?? [] };
}

function newProbeFailure({ findings: { probeFailure: reason }, memory }: TestedSuite): Note[] {
  return reason && !memory.wasJudgedWhole ? [{ kind: 'probe-failed', reason }] : [];
}
