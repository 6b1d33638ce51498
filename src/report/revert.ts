// The answer to a change that was reverted.

import type { Findings } from '../model/findings.ts';
import type { FileMagnitude } from '../model/verdict.ts';
import { WHOLE_SUITE } from '../runners/runner.ts';
import { describeDifferingCall } from './differing-call.ts';
import { describeFailures, tallyIn } from './failures.ts';
import type { Judgement } from './judgement.ts';
import { describeNote } from './notes.ts';
import { type Reader, refOf } from './reader.ts';
import { count, estimateTokens, fitPath } from './text.ts';

const REVERT_TOKENS = 145;
const CALL_TOKENS = 45;
/** The failures say more than the call, and keep this much. */
const LEAST_FAILURE_TOKENS = 60;
/** The estimate counts our own words too high. Behind a program with a long path, the call needs that room. */
const OVERCOUNTED_TOKENS = 15;

export function describeRevert(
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
