// Finds out what a change did to one suite: run, re-run what failed, try the old bytes, confirm.

import { type Failure, type Findings, NO_FINDINGS, type Obstacle } from '../model/findings.ts';
import type { NamedTest } from '../model/verdict.ts';
import { type Results, type Run, type Scope, type Selection, type Suite, WHOLE_SUITE } from '../runners/runner.ts';
import type { Authorship } from './authorship.ts';
import { type Standing, standingOf } from './comparison.ts';
import { obstructed } from './decision.ts';
import { countRun, failuresOf, hangsOf, keyOf, narrowTo, passedKeys, saysTheSame } from './failures.ts';
import type { Recollection } from './memory.ts';

/** One suite, with the means to run it on both sides of a change. */
export interface Examinee {
  suite: Pick<Suite, 'command' | 'dialect'>;
  authorship: Authorship;
  known: Recollection;
  commandChanged: boolean;
  budgetMs: number;
  run(scope: Scope, limitMs?: number): Promise<Run>;
  runOld(scope: Scope, limitMs?: number): Promise<OldRun>;
}

export interface OldRun {
  run: Run;
  ms: number;
  inCopy: boolean;
}

export interface Examination {
  findings: Findings;
  /** The first run on the new bytes, if there was one. */
  results?: Results & { ms: number };
}

type Sorted = Record<Standing | 'flaky', Failure[]>;

/** A suite that takes longer than this has its likeliest failures run first. */
const SLOW_MS = 5000;
/** A spent budget is a hang only if the old bytes need at most this part of it. */
const HANG_RATIO = 3;
const CONFIRMATIONS_OF_FLAKY = 4;

export async function examine(examinee: Examinee, selection: Selection): Promise<Examination> {
  const { authorship, known } = examinee;
  const examination = selection.kind === 'none' ? { findings: obstructed({ kind: 'unreached' }) } : await inWaves();
  const { findings } = examination;
  const deleted = authorship.deletedTests();
  const lost = [...deleted, ...findings.lost.filter(({ name }) => !deleted.some((test) => name.includes(test.name)))];
  return { ...examination, findings: { ...findings, lost, changedExpectations: authorship.changedExpectations() } };

  async function inWaves(): Promise<Examination> {
    const likely = selection.kind === 'none' ? [] : selection.likely;
    const isWide = selection.kind !== 'units' || selection.units.length > 2 * likely.length;
    if (likely.length > 0 && isWide && known.slowestMs > SLOW_MS) {
      const early = await examineScope(examinee, { kind: 'units', units: likely });
      if (early.findings.broken.length > 0) return early;
    }
    return examineScope(
      examinee,
      selection.kind === 'units' ? { kind: 'units', units: selection.units } : { kind: 'all' },
    );
  }
}

async function examineScope(examinee: Examinee, scope: Scope): Promise<Examination> {
  const { suite, authorship, known } = examinee;
  const started = Date.now();
  const run = await examinee.run(scope);
  if (run.ended === 'unstarted') return { findings: obstructed({ kind: 'unstarted', reason: run.reason }) };
  const ms = Date.now() - started;

  const sorted = emptySorted();
  const suspects: Failure[] = [];
  for (const failure of failuresOf(run)) {
    const standing = authorship.wrote(failure) ? 'newFailing' : known.standingOf(failure);
    (standing ? sorted[standing] : suspects).push(failure);
  }
  if (suspects.length > 0) await tryFailures(examinee, suspects, run, scope, sorted);
  if (run.ended === 'timeout' && !run.building && sorted.broken.length === 0) {
    sorted.broken.push(...(await provenHangs(examinee, run, scope)));
  }

  const counts = countRun(run, suite.command);
  const findings: Findings = {
    ...NO_FINDINGS,
    ...sorted,
    scope: scope.kind === 'all' ? 'all' : 'related',
    ...counts,
    passed: counts.passed + sorted.flaky.filter(({ kind }) => kind === 'test').length,
    fixed: known.fixedBy(run),
    lost: run.ended === 'finished' && sorted.broken.length === 0 ? await silencedTests(examinee, run, scope) : [],
  };
  return { findings: { ...findings, obstacle: obstacleOf(examinee, run, findings) }, results: { ...run, ms } };
}

function obstacleOf({ suite, budgetMs, commandChanged }: Examinee, run: Run, findings: Findings): Obstacle | undefined {
  if (run.ended === 'timeout') return { kind: 'timeout', seconds: budgetMs / 1000 };
  // Nothing shows that a new command without results per test runs any test at all.
  if (commandChanged && findings.wholeCommands.length > 0) return { kind: 'new-command' };
  if (findings.ran + findings.newFailing.length + findings.alreadyFailing.length > 0) return undefined;
  return findings.scope === 'all' ? { kind: 'no-tests', command: suite.command } : { kind: 'unreached' };
}

/** Sorts failures that nothing excuses. A test is broken only if it fails twice, passes on the old bytes, and fails again. */
async function tryFailures(
  examinee: Examinee,
  suspects: Failure[],
  current: Results,
  wide: Scope,
  sorted: Sorted,
): Promise<void> {
  const repeat = async (failures: Failure[], scope: Scope, times: number): Promise<Failure[]> => {
    if (failures.length === 0 || times === 0) return failures;
    const run = await examinee.run(scope);
    const failing = new Set(run.ended === 'unstarted' ? [] : failuresOf(run).map(({ key }) => key));
    for (const failure of failures.filter(({ key }) => !failing.has(key))) {
      sorted[passes(failure, run) ? 'flaky' : 'unproven'].push(failure);
    }
    return repeat(
      failures.filter(({ key }) => failing.has(key)),
      scope,
      times - 1,
    );
  };

  // A test that fails only after others have run, or fails differently alone, is tried in their company.
  const alone = await examinee.run(narrowTo(suspects, wide));
  const again = new Map(alone.ended === 'unstarted' ? [] : failuresOf(alone).map((failure) => [failure.key, failure]));
  const steady = suspects.filter(
    (failure) => again.has(failure.key) && saysTheSame(failure, again.get(failure.key) ?? {}),
  );
  const isSteady = steady.length === suspects.length;
  const repeated = isSteady
    ? suspects
    : await repeat(suspects, wide, suspects.every(({ key }) => again.has(key)) ? 0 : 2);
  if (repeated.length === 0) return;

  const scope = isSteady ? narrowTo(repeated, wide) : wide;
  let standings = await standingsOf(examinee, repeated, current, scope);
  // A unit with no test of its own needs the rest of the suite to show that the old bytes were sound.
  const needsWitness = standings.broken.length === 0 && standings.unproven.some(({ kind }) => kind === 'build');
  if (needsWitness && scope.kind !== 'all') standings = await standingsOf(examinee, repeated, current, { kind: 'all' });
  for (const standing of ['alreadyFailing', 'newFailing', 'unproven'] as const)
    sorted[standing].push(...standings[standing]);

  // An outage that ended before the old bytes were tried looks like a regression until now. A compiler has no such luck.
  const isCompiled = standings.broken.some(({ kind, origins }) => kind === 'build' && origins.length > 0);
  const isShaky = standings.broken.every(({ key }) => examinee.known.wasFlaky(key));
  sorted.broken.push(...(await repeat(standings.broken, scope, isCompiled ? 0 : isShaky ? CONFIRMATIONS_OF_FLAKY : 1)));
}

async function standingsOf(examinee: Examinee, failures: Failure[], current: Results, scope: Scope): Promise<Sorted> {
  const { run: old, inCopy } = await examinee.runOld(scope);
  const sorted = emptySorted();
  for (const failure of failures) {
    sorted[standingOf(failure, { current, old, inCopy, isTouched: (test) => examinee.authorship.touches(test) })].push(
      failure,
    );
  }
  return sorted;
}

async function provenHangs(examinee: Examinee, run: Results, wide: Scope): Promise<Failure[]> {
  const { authorship, known, budgetMs, suite } = examinee;
  const isAnonymous = ({ unit }: Failure): boolean => unit === WHOLE_SUITE;
  const hasExcuse = authorship.writesTests || known.slowestMs >= budgetMs;
  const hangs = hangsOf(run, suite.command).filter((hang) =>
    isAnonymous(hang) ? !hasExcuse : !authorship.wrote(hang),
  );
  if (hangs.length === 0) return [];

  const scope = narrowTo(hangs, wide);
  const old = await examinee.runOld(scope, budgetMs / HANG_RATIO);
  if (old.run.ended !== 'finished') return [];
  const passed = passedKeys(old.run);
  const again = await examinee.run(scope, Math.max(budgetMs / HANG_RATIO, old.ms * HANG_RATIO));
  if (again.ended !== 'timeout' || again.building) return [];
  const stillHung = new Set(hangsOf(again, suite.command).map(({ key }) => key));
  return hangs.filter(
    (hang) => stillHung.has(hang.key) && (isAnonymous(hang) ? passed.size > 0 : passed.has(hang.key)),
  );
}

/** Tests that ran on the old bytes, and are skipped or left out now. */
async function silencedTests(examinee: Examinee, run: Results, scope: Scope): Promise<NamedTest[]> {
  if (
    run.faults.length > 0 ||
    !examinee.suite.dialect ||
    !(examinee.authorship.maySkipTests || examinee.commandChanged)
  )
    return [];
  const { run: old } = await examinee.runOld(scope);
  if (old.ended === 'unstarted') return [];
  const counts = ({ status }: { status: string }): boolean => status !== 'skipped';
  const running = new Set(run.tests.filter(counts).map(({ name }) => name));
  const skipped = new Map(run.tests.map((test) => [keyOf(test), test]));
  return old.tests
    .filter((test) => counts(test) && !running.has(test.name))
    .map((test) => ({ name: test.name, file: skipped.get(keyOf(test))?.file, line: skipped.get(keyOf(test))?.line }));
}

function passes({ kind, key, unit }: Failure, run: Run): boolean {
  if (run.ended === 'unstarted') return false;
  return kind === 'build'
    ? run.ended === 'finished' && !run.faults.some((fault) => fault.unit === unit)
    : passedKeys(run).has(key);
}

function emptySorted(): Sorted {
  return { broken: [], alreadyFailing: [], newFailing: [], unproven: [], flaky: [] };
}
