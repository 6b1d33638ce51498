// The answer to a change that stays on disk.

import type { Decision, Findings } from '../model/findings.ts';
import type { FileMagnitude } from '../model/verdict.ts';
import { describeFailures, isWholeSuite, tally, tallyIn } from './failures.ts';
import type { Judgement } from './judgement.ts';
import { describeNote, describeRewrites, describeTestNotes } from './notes.ts';
import { type Reader, refOf } from './reader.ts';
import { capitalise, DOUBTS, describeMagnitudes, describeObstacle, describeUnreached, labels } from './sentences.ts';
import { count, listFitted } from './text.ts';
import { describeUnfinished } from './unfinished.ts';

const FAILURE_TOKENS = 90;

export function describeStay(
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

export function describePassing({ scope, ran, wholeCommands }: Findings): string {
  const counted = ran - wholeCommands.length;
  const tests = counted === 0 ? [] : [scope === 'all' ? `all ${counted}` : `${counted} related`];
  if (wholeCommands.length === 0) return `OK: tests pass (${tests.join()}).`;
  // Nothing shows what such a command runs, or whether it reaches the change.
  const commands = listFitted([...new Set(wholeCommands)], 8, 3);
  return `KEPT: ${commands} ${wholeCommands.length === 1 ? 'passes' : 'pass'}${counted > 0 ? ` (${tests.join()})` : ''}.`;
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
        ? describePassing(findings)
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
