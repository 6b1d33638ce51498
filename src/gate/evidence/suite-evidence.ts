// Finds out what a change did to one suite.

import { owingAll } from '../../ledger/debts.ts';
import { afterRun } from '../../ledger/entering.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { countRun, failuresOf, isSameFailure, keyOf, narrowTo } from '../../model/failures.ts';
import { type Failure, type Findings, NO_FINDINGS, type Obstacle, type Unfinished } from '../../model/findings.ts';
import type { NamedTest } from '../../model/verdict.ts';
import { type Results, type Run, type Scope, type TestResult, WHOLE_SUITE } from '../../runners/runner.ts';
import { isCutShort } from '../../runners/shared/scope.ts';
import type { Schedule } from '../../selection/schedule.ts';
import { firstWave, missesSpared, nextWave, type Wave } from '../../selection/waves.ts';
import { obstructed } from '../decision.ts';
import { changedExpectations, deletedTests, maySkipTests } from '../test-edits/losses.ts';
import { observe } from './differing-call.ts';
import { proveHangs } from './hangs.ts';
import { type Diagnosis, proveEnough } from './proof.ts';
import type { SuiteUnderTest } from './suite-under-test.ts';

export interface SuiteEvidence {
  findings: Findings;
  /** The first run on the new bytes, if there was one. */
  results?: Results & {
    /** Absent for a part, which says nothing of how slow the suite is. */
    ms?: number;
  };
  /** With the runs on the new bytes in it. */
  ledger?: Ledger;
  /** Recording coverage made it miss a budget that it keeps without. */
  isTooSlowToRecord?: boolean;
}

export async function gatherSuiteEvidence(
  subject: SuiteUnderTest,
  schedule: Schedule,
  ledger: Ledger,
): Promise<SuiteEvidence> {
  const { findings, ...rest } = await runWaves(subject, schedule, ledger);
  const { revisions } = subject.testEdits;
  const deleted = deletedTests(revisions);
  const lost = [...deleted, ...findings.lost.filter(({ name }) => !deleted.some((test) => name.includes(test.name)))];
  return { ...rest, findings: { ...findings, lost, changedExpectations: changedExpectations(revisions) } };
}

/** A proven regression ends it. Otherwise the last wave that was needed has the say. */
async function runWaves(subject: SuiteUnderTest, schedule: Schedule, opened: Ledger): Promise<SuiteEvidence> {
  const flaky = new Map<string, Failure>();
  let latest: SuiteEvidence = { findings: obstructed({ kind: 'unreached' }) };
  let ledger = opened;
  let { deferred } = schedule;
  for (let wave = firstWave(subject, schedule); wave; ) {
    const wasLate = latest.findings.obstacle?.kind === 'timeout';
    const { unproven } = latest.findings;
    latest = await runWave(subject, wave);
    // A wave that had no time left says nothing against what the last one saw.
    if (latest.findings.obstacle && latest.findings.unproven.length === 0)
      latest = { ...latest, findings: { ...latest.findings, unproven } };
    const { findings, results } = latest;
    if (wasLate && findings.obstacle?.kind !== 'timeout') latest.isTooSlowToRecord = true;
    for (const failure of findings.flaky) flaky.set(failure.key, failure);

    const isInDoubt = wave.kind === 'part' && !!results && missesSpared(subject, schedule, { findings, results });
    // A runner may end at an unfinished build, before the tests of other units.
    const endedAtBuild = findings.unfinished.some(({ kind }) => kind === 'build');
    const isWhole = findings.obstacle?.kind !== 'timeout' && !endedAtBuild && !(results && isCutShort(results, wave));
    if (results) ledger = afterRun(ledger, { scope: wave.scope, results, isWhole });
    if (isInDoubt) ledger = owingAll(ledger, schedule.selection);
    deferred = wave.kind === 'part' ? (deferred ?? (isInDoubt ? schedule.deferredInDoubt : undefined)) : undefined;
    wave = nextWave(subject, schedule, wave, { findings, results, needsRest: isInDoubt && !deferred });
  }
  const { findings } = latest;
  const { kind } = findings.obstacle ?? {};
  const owing: Partial<Findings> =
    deferred && kind !== 'timeout' && kind !== 'unstarted'
      ? { isPartial: true, obstacle: { kind: 'deferred', tests: deferred } }
      : {};
  return {
    ...latest,
    ledger,
    findings: { ...findings, ...owing, leavesOthers: schedule.leavesOthers, flaky: [...flaky.values()] },
  };
}

async function runWave(subject: SuiteUnderTest, { kind, scope, stopsEarly, records }: Wave): Promise<SuiteEvidence> {
  const started = Date.now();
  const first = await subject.firstRun(scope, {
    stopsEarly,
    mayRecordCoverage: records,
    endsAt: (fault) => unfinishedAmong(subject, failuresOf({ tests: [], faults: [fault] })).length > 0,
  });
  if (first.ended === 'unstarted') return { findings: obstructed({ kind: 'unstarted', reason: first.reason }) };
  const ms = kind === 'part' ? undefined : Date.now() - started;
  // A fault is judged by the tests that it silenced, which a run that was cut short does not show.
  const isPartial = isCutShort(first, { stopsEarly });
  const run = isPartial ? { ...first, faults: [] } : first;

  const suspected = unfinishedAmong(subject, failuresOf(run));
  const old = await oldAmong(subject, suspected, scope);
  const unfinished = suspected.filter((failure) => !old.includes(failure));
  const observed = observe(subject);
  const diagnoses = await categorise(observed.subject, { unfinished, old }, run, scope);
  const having = (wanted: Diagnosis['category']): Failure[] =>
    diagnoses.filter(({ category }) => category === wanted).map(({ failure }) => failure);
  const mayHang = run.ended === 'timeout' && !run.building && having('broken').length === 0;
  const broken = mayHang ? await proveHangs(subject, run, scope) : having('broken');
  const counts = countRun(run, subject.suite.command);
  const findings: Findings = {
    ...NO_FINDINGS,
    ...counts,
    scope: scope.kind === 'all' ? 'all' : 'related',
    passed: counts.passed + having('flaky').filter(({ kind }) => kind === 'test').length,
    broken,
    differingCall: observed.differingCallIn(broken),
    unproven: having('unproven'),
    unfinished,
    alreadyFailing: [...having('alreadyFailing'), ...having('couldNotRunBefore')],
    couldNotRunBefore: having('couldNotRunBefore'),
    newFailing: having('newFailing'),
    flaky: having('flaky'),
    isPartial:
      isPartial || kind === 'likely' || run.ended === 'timeout' || diagnoses.some(({ isUntried }) => isUntried),
    probeFailure: run.probeFailure,
    fixed: subject.memory.fixedBy(run),
    lost: run.ended === 'finished' && !isPartial && broken.length === 0 ? await silencedTests(subject, run, scope) : [],
  };
  // No full run follows a regression, to show whether these only missed a spared test.
  if (kind === 'part' && (broken.length > 0 || run.ended === 'timeout')) {
    findings.alreadyFailing = findings.alreadyFailing.filter((failure) => subject.memory.hasSeen(failure));
  }
  return { findings: { ...findings, obstacle: obstacleOf(subject, run, findings) }, results: { ...run, ms } };
}

function unfinishedAmong({ testEdits, memory, workLeft }: SuiteUnderTest, failures: readonly Failure[]): Unfinished[] {
  const isExcused = (failure: Failure): boolean =>
    testEdits.wrote(failure) || memory.rememberedCategory(failure) === 'alreadyFailing';
  return workLeft(failures.filter((failure) => !isExcused(failure)));
}

/** A hold needs no proof, but one that rests only on failures of which nothing is known may wait for an old one. */
async function oldAmong(subject: SuiteUnderTest, suspected: readonly Unfinished[], scope: Scope): Promise<Failure[]> {
  const isUnknown = (failure: Unfinished): boolean => !!failure.isUnexplained && !subject.passedBefore(failure);
  if (suspected.length === 0 || !suspected.every(isUnknown)) return [];
  const { run } = await subject.runOld(narrowTo(suspected, scope));
  const before = run.ended === 'unstarted' ? [] : failuresOf(run);
  return suspected.filter((failure) => before.some((one) => isSameFailure(one, failure)));
}

/** Of the failures that are not `unfinished`. One that the change wrote, or that is remembered, needs no further run. */
async function categorise(
  subject: SuiteUnderTest,
  { unfinished, old }: { unfinished: readonly Unfinished[]; old: readonly Failure[] },
  run: Results,
  scope: Scope,
): Promise<Diagnosis[]> {
  const { testEdits, memory, isHeldStep, writesOnlyTestData } = subject;
  const unfinishedKeys = new Set(unfinished.map(({ key }) => key));
  const known: Diagnosis[] = [];
  const unexplained: Failure[] = [];
  for (const failure of failuresOf(run).filter(({ key }) => !unfinishedKeys.has(key))) {
    const recalled = old.some(({ key }) => key === failure.key) ? 'alreadyFailing' : memory.rememberedCategory(failure);
    const category = testEdits.wrote(failure) ? 'newFailing' : recalled;
    if (category) known.push({ failure, category });
    else unexplained.push(failure);
  }
  const staysAnyway = isHeldStep && (unfinished.length > 0 || known.some(({ category }) => category === 'broken'));
  const found =
    staysAnyway || unexplained.length === 0
      ? unexplained.map((failure): Diagnosis => ({ failure, category: 'unproven' }))
      : await proveEnough(subject, unexplained, run, scope);
  const excuse = ({ failure, category }: Diagnosis): Diagnosis['category'] => {
    if (category === 'unproven' && memory.failedBeforeWork(failure)) return 'alreadyFailing';
    return category === 'broken' && writesOnlyTestData ? 'newFailing' : category;
  };
  return [...known, ...found.map((one): Diagnosis => ({ ...one, category: excuse(one) }))];
}

function obstacleOf(
  { suite, budgetMs, commandChanged }: SuiteUnderTest,
  run: Run,
  findings: Findings,
): Obstacle | undefined {
  if (run.ended === 'timeout') {
    const running = run.tests.find(({ status, unit }) => status === 'running' && unit !== WHOLE_SUITE);
    return { kind: 'timeout', seconds: budgetMs / 1000, running: running?.name };
  }
  // Nothing shows that a new command without results per test runs any test at all.
  if (commandChanged && findings.wholeCommands.length > 0) return { kind: 'new-command' };
  const { ran, broken, newFailing, unfinished } = findings;
  if (ran + broken.length + newFailing.length + unfinished.length > 0) return undefined;
  const [failure] = findings.alreadyFailing;
  if (failure) return { kind: 'unbuilt', failure };
  return findings.scope === 'all' ? { kind: 'no-tests', command: suite.command } : { kind: 'unreached' };
}

/** Tests that ran on the old bytes, and are skipped or left out now. */
async function silencedTests(subject: SuiteUnderTest, run: Results, scope: Scope): Promise<NamedTest[]> {
  const maySilence = maySkipTests(subject.testEdits.revisions) || subject.commandChanged;
  if (!maySilence || !subject.suite.outline || run.faults.length > 0) return [];
  const { run: old } = await subject.runOld(scope);
  if (old.ended === 'unstarted') return [];
  const didRun = ({ status }: TestResult): boolean => status !== 'skipped';
  const before = new Set(old.tests.map(keyOf));
  const running = run.tests.filter(didRun);
  const keys = new Set(running.map(keyOf));
  const moved = new Set(running.filter((test) => !before.has(keyOf(test))).map(({ name }) => name));
  const now = new Map(run.tests.map((test) => [keyOf(test), test]));
  return old.tests
    .filter((test) => didRun(test) && !keys.has(keyOf(test)) && !moved.has(test.name))
    .map((test) => ({ name: test.name, file: now.get(keyOf(test))?.file, line: now.get(keyOf(test))?.line }));
}
