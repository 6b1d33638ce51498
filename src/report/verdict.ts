import type { Decision, Failure, Findings, Note } from '../model/findings.ts';
import {
  type FileMagnitude,
  type NamedTest,
  NO_TESTS,
  type Outcome,
  type TestSummary,
  type Verdict,
} from '../model/verdict.ts';
import { type Suite, WHOLE_SUITE } from '../runners/runner.ts';
import { describeDifferingCall } from './differing-call.ts';
import { describeFailures, isWholeSuite, tally } from './failures.ts';
import { describeNote, describeProbeFailure, describeRewrites, describeTestNotes } from './notes.ts';
import { type Reader, refOf } from './reader.ts';
import {
  capitalise,
  DOUBTS,
  describeLeftOffDisk,
  describeMagnitudes,
  describeObstacle,
  describeRecovery,
  describeTakenBack,
  describeUnreached,
  labels,
} from './sentences.ts';
import { count, estimateTokens, fit, fitPath, listSome } from './text.ts';
import { describeUnfinished } from './unfinished.ts';

const REVERT_TOKENS = 145;
const CALL_TOKENS = 45;
/** The failures say more than the call, and keep this much. */
const LEAST_FAILURE_TOKENS = 60;
/** The estimate counts our own words too high. Behind a program with a long path, the call needs that room. */
const OVERCOUNTED_TOKENS = 15;
const FAILURE_TOKENS = 90;
const CHECK_TOKENS = 300;
const MESSAGE_TOKENS = 200;

export interface Judgement {
  id: string;
  decision: Decision;
  findings: Findings;
  files: FileMagnitude[];
  notes: Note[];
  /** Whether the agent's own tool has told it that the edit was made. */
  toolSaidDone: boolean;
  /** Whether a shelved change comes back when its test is updated. */
  isStepsMode?: boolean;
}

export function composeVerdict(judgement: Judgement, reader: Reader): Verdict {
  const { id, decision, findings, files } = judgement;
  const lines =
    decision.outcome === 'reverted' ? describeRevert(judgement, reader) : describeStay(judgement, decision, reader);
  return {
    id,
    outcome: decision.outcome,
    text: lines.filter(Boolean).join('\n'),
    files: asSeenBy(reader, files),
    tests: summarise(findings, reader),
  };
}

/** A verdict that rests on no test. */
export function plainVerdict(id: string, outcome: Outcome, text: string): Verdict {
  return { id, outcome, text, files: [], tests: NO_TESTS };
}

function composeCheck(id: string, findings: Findings, reader: Reader): Verdict {
  const { alreadyFailing: failing, obstacle, ran, passed, probeFailure } = findings;
  const verdict = (outcome: Outcome, lines: string[]): Verdict => ({
    ...plainVerdict(id, outcome, [...lines, ...(probeFailure ? [describeProbeFailure(probeFailure)] : [])].join('\n')),
    tests: summarise(findings, reader),
  });
  if (failing.length > 0) {
    const head = `RED ${refOf(id)}: ${tallyIn(findings, failing)} failing, ${ran > 0 ? `${passed} passing` : 'so no test ran'}.`;
    const notRun =
      obstacle && obstacle.kind !== 'unbuilt' ? [`Not all ran: ${describeObstacle(obstacle, reader)}`] : [];
    return verdict('flagged', [head, ...describeFailures(failing, CHECK_TOKENS, id, reader), ...notRun]);
  }
  return obstacle
    ? verdict('unverified', [`UNVERIFIED: ${describeObstacle(obstacle, reader)}`])
    : verdict('kept', [passing(findings)]);
}

/** One suite's part of a run of all. */
export interface SuiteFindings {
  suite: Pick<Suite, 'root' | 'runner'>;
  findings: Findings;
}

/** `findings` sums up those of the `suites`. Of several, each has its own line, so that none hides another. */
export function composeCheckOfSuites(
  id: string,
  findings: Findings,
  suites: readonly SuiteFindings[],
  reader: Reader,
): Verdict {
  const verdict = composeCheck(id, findings, reader);
  if (suites.length < 2) return verdict;
  const head =
    verdict.outcome === 'unverified' ? 'UNVERIFIED: not every suite gave a result.' : verdict.text.split('\n')[0];
  const lines = suites.map((one) => `${nameOfSuite(one, reader)}: ${composeCheck(id, one.findings, reader).text}`);
  return { ...verdict, text: [head, ...lines].join('\n') };
}

export function nameOfSuite({ suite }: Pick<SuiteFindings, 'suite'>, reader: Reader): string {
  return `${reader.label(suite.root) || '.'} (${suite.runner})`;
}

export function composeTakenBack(
  {
    id,
    how,
    outcome,
    files,
    left,
  }: Pick<Verdict, 'id' | 'outcome' | 'files'> & { how: 'aborted' | 'undone'; left: string[] },
  reader: Reader,
): Verdict {
  const text = describeTakenBack(how, id, files, left, reader);
  return { ...plainVerdict(id, outcome, text), files: asSeenBy(reader, files) };
}

export function composeRecovery(
  { id, files, isOnDisk }: Pick<Verdict, 'id' | 'files'> & { isOnDisk: boolean },
  reader: Reader,
): Verdict {
  const text = describeRecovery(
    id,
    isOnDisk,
    files.map(({ path }) => path),
    reader,
  );
  return { ...plainVerdict(id, 'unverified', text), files: asSeenBy(reader, files) };
}

export function composeLeftOffDisk(
  { id, files, reason }: Pick<Verdict, 'id' | 'files'> & { reason: string },
  reader: Reader,
): Verdict {
  return {
    ...plainVerdict(id, 'unverified', describeLeftOffDisk(id, reason, reader)),
    files: asSeenBy(reader, files),
  };
}

function describeRevert(
  { id, findings, files, notes, toolSaidDone, isStepsMode }: Judgement,
  reader: Reader,
): string[] {
  const backTo = ({ path, priorLineCount }: FileMagnitude): string =>
    `${fitPath(reader.path(path), 20)} is ${priorLineCount === null ? 'removed' : `back to ${count(priorLineCount, 'line')}`}`;
  const named = estimateTokens(files.slice(0, 2).map(backTo).join()) > 24 ? 1 : 2;
  const others = files.length > named ? [`${count(files.length - named, 'other file')} restored`] : [];
  const restored = [...files.slice(0, named).map(backTo), ...others].join('; ');
  const gone = toolSaidDone ? ` Your edit is NOT in the ${files.length === 1 ? 'file' : 'files'}:` : '';
  const head = `REVERTED ${refOf(id)}: broke ${tallyIn(findings, findings.broken)}.${gone} ${restored}.`;
  const mayComeBack =
    findings.broken.some(({ kind, unit }) => kind === 'test' && unit !== WHOLE_SUITE) &&
    !notes.some(({ kind }) => kind === 'hold-given-up');
  const question = isStepsMode
    ? `Intended?${mayComeBack ? ' Update the test and it comes back, or:' : ''}`
    : 'Intended, or step one of several?';
  const wayBack = `${question} ${reader.canFetch ? reader.command(`resume ${refOf(id)}`) : 'Send the same change again.'}`;
  const asides = notes.map((note) =>
    note.kind === 'still-shelved' ? `${refOf(note.id)} is still shelved too.` : describeNote(note, reader),
  );
  const room = REVERT_TOKENS - estimateTokens([head, ...asides, wayBack].join('\n'));
  return [head, ...describeBroken(findings, room, id, reader), ...asides, wayBack];
}

function describeBroken({ broken, differingCall }: Findings, room: number, id: string, reader: Reader): string[] {
  if (!differingCall) return describeFailures(broken, room, id, reader);
  const tokens = Math.max(room - CALL_TOKENS, Math.min(room, LEAST_FAILURE_TOKENS));
  const failures = describeFailures(broken, tokens, id, reader);
  const left = room + OVERCOUNTED_TOKENS - estimateTokens(`${failures.join('\n')}\n`);
  const call = describeDifferingCall(differingCall, Math.min(CALL_TOKENS, left));
  return call ? [...failures, call] : describeFailures(broken, room, id, reader);
}

function describeStay(
  { id, findings, files, notes }: Judgement,
  decision: Exclude<Decision, { outcome: 'reverted' }>,
  reader: Reader,
): string[] {
  const { broken, unproven, unfinished, newFailing, couldNotRunBefore, turnedRed, unreached } = findings;
  const step = unfinished.length > 0 && broken.length === 0 ? describeUnfinished(findings, notes, reader) : undefined;
  const isPartlyReached = decision.outcome === 'kept' && unreached.length > 0;
  return [
    step?.headline ??
      [headline({ id, findings, files }, decision, reader), describeMagnitudes(files, reader)]
        .filter(Boolean)
        .join(' '),
    isPartlyReached ? capitalise(describeUnreached(unreached, reader)) : '',
    ...describeFailures(
      [
        ...broken,
        ...(step?.namesPlaces ? [] : unfinished),
        ...unproven,
        ...newFailing,
        ...couldNotRunBefore,
        ...turnedRed,
      ],
      FAILURE_TOKENS,
      id,
      reader,
    ),
    ...describeTestNotes(findings),
    ...describeRewrites(files, reader),
    ...notes.filter((note) => note !== step?.told).map((note) => describeNote(note, reader)),
  ];
}

function headline(
  { id, findings, files }: Pick<Judgement, 'id' | 'findings' | 'files'>,
  decision: Exclude<Decision, { outcome: 'reverted' }>,
  reader: Reader,
): string {
  const { broken, unproven, newFailing, unreached } = findings;
  switch (decision.outcome) {
    case 'unverified': {
      if (decision.obstacle.kind === 'deferred')
        return `SO FAR: ${resultsSoFar(findings, files, reader)}; ${describeObstacle(decision.obstacle, reader)}`;
      const isUnreached = decision.obstacle.kind === 'unreached' && unreached.length > 0;
      const reason = isUnreached ? describeUnreached(unreached, reader) : describeObstacle(decision.obstacle, reader);
      return reason ? `UNVERIFIED: ${reason}` : '';
    }
    case 'held':
      return `HELD ${refOf(id)}: ${tallyIn(findings, [...broken, ...findings.unfinished, ...unproven, ...newFailing])} red now.`;
    case 'flagged': {
      const finding = broken.length > 0 ? `broke ${tallyIn(findings, broken)}` : `${tallyIn(findings, unproven)} red`;
      return `FLAGGED ${refOf(id)}: ${finding}. It is still on disk: ${DOUBTS[decision.doubt]}.`;
    }
    case 'kept':
      return decision.tests === 'green'
        ? passing(findings)
        : `KEPT: ${decision.tests === 'newly-red' ? newlyRed(findings) : alreadyRed(findings)}.`;
  }
}

/** Tests that loaded none of the files say nothing of them. */
function resultsSoFar({ ran, passed, unreached }: Findings, files: readonly FileMagnitude[], reader: Reader): string {
  const paths = files.map(({ path }) => path);
  if (paths.length > 0 && paths.every((path) => unreached.some((gap) => gap.path === path)))
    return `no test has loaded ${labels(paths, reader)} yet`;
  return `${count(passed, 'nearest test')} ${passed === 1 ? 'passes' : 'pass'}${ran > passed ? `, ${ran - passed} red` : ''}`;
}

function newlyRed({ newFailing }: Findings): string {
  if (newFailing.some(({ kind }) => kind === 'build'))
    return 'tests that you wrote do not build yet, so the tests built with them cannot run';
  return `${count(newFailing.length, 'new or edited test')} red`;
}

function alreadyRed({ alreadyFailing, couldNotRunBefore, turnedRed }: Findings): string {
  if (turnedRed.length > 0)
    return `${tally(turnedRed)} turned red, with or without this change. A failed run may have left something behind, or a service is down`;
  if (couldNotRunBefore.length > 0) return `${tally(couldNotRunBefore)} red that could not run before`;
  if (isWholeSuite(alreadyFailing)) return 'the suite was red before and still is, so a new failure would not show';
  return `no new failure; ${tally(alreadyFailing)} already failing`;
}

/** A count from a run that ended early is a lower bound. */
function tallyIn({ isPartial }: Findings, failures: readonly Failure[]): string {
  return isPartial ? tally(failures).replace(/\d/, 'at least $&') : tally(failures);
}

function passing({ scope, ran, wholeCommands }: Findings): string {
  const counted = ran - wholeCommands.length;
  const tests = counted === 0 ? [] : [scope === 'all' ? `all ${counted}` : `${counted} related`];
  if (wholeCommands.length === 0) return `OK: tests pass (${tests.join()}).`;
  // Nothing shows what such a command runs, or whether it reaches the change.
  const commands = listSome(
    [...new Set(wholeCommands)].map((command) => fit(command, 8)),
    3,
  );
  return `KEPT: ${commands} ${wholeCommands.length === 1 ? 'passes' : 'pass'}${counted > 0 ? ` (${tests.join()})` : ''}.`;
}

function asSeenBy(reader: Reader, files: readonly FileMagnitude[]): FileMagnitude[] {
  return files.map((file) => ({ ...file, path: reader.path(file.path) }));
}

function summarise(findings: Findings, reader: Reader): TestSummary {
  const named = (tests: readonly (NamedTest | Failure)[]): NamedTest[] =>
    tests.map((test) => {
      const { file, line } = ('kind' in test && test.kind === 'build' && test.origins[0]) || test;
      return {
        name: test.name,
        file: file && reader.path(file),
        line,
        message: test.message && fit(test.message, MESSAGE_TOKENS),
      };
    });
  return {
    scope: findings.scope,
    ran: findings.ran,
    passed: findings.passed,
    broken: named([
      ...findings.broken,
      ...findings.unfinished,
      ...(findings.broken.length > 0 ? [] : findings.unproven),
    ]),
    alreadyFailing: named(findings.alreadyFailing),
    newFailing: named(findings.newFailing),
    flaky: named(findings.flaky),
    fixed: named(findings.fixed),
    lost: named(findings.lost),
  };
}
