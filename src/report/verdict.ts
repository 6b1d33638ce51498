// Puts a `Verdict` together: its text, and the same facts as data.

import type { Failure, Findings } from '../model/findings.ts';
import {
  type FileMagnitude,
  type NamedTest,
  NO_TESTS,
  type Outcome,
  type TestSummary,
  type Verdict,
} from '../model/verdict.ts';
import type { Judgement } from './judgement.ts';
import type { Reader } from './reader.ts';
import { describeRevert } from './revert.ts';
import { describeLeftOffDisk, describeRecovery, describeTakenBack } from './sentences.ts';
import { describeStay } from './stay.ts';
import { fit } from './text.ts';

const MESSAGE_TOKENS = 200;

export function composeVerdict(judgement: Judgement, reader: Reader): Verdict {
  const { id, decision, findings, files } = judgement;
  const lines =
    decision.outcome === 'reverted' ? describeRevert(judgement, reader) : describeStay(judgement, decision, reader);
  return {
    id,
    outcome: decision.outcome,
    text: lines.filter(Boolean).join('\n'),
    files: asSeenBy(reader, files),
    tests: summariseTests(findings, reader),
  };
}

/** A verdict that rests on no test. */
export function plainVerdict(id: string, outcome: Outcome, text: string): Verdict {
  return { id, outcome, text, files: [], tests: NO_TESTS };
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
  const paths = files.map(({ path }) => path);
  const text = describeRecovery(id, isOnDisk, paths, reader);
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

function asSeenBy(reader: Reader, files: readonly FileMagnitude[]): FileMagnitude[] {
  return files.map((file) => ({ ...file, path: reader.path(file.path) }));
}

export function summariseTests(findings: Findings, reader: Reader): TestSummary {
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
