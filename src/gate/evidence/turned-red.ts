// A test that passed on the old bytes, and fails on them now, is not "already failing". Its surroundings have changed.

import { findTest, type Ledger } from '../../ledger/ledger.ts';
import type { Failure, Findings } from '../../model/findings.ts';
import type { SuiteMemory } from '../../results/suite-memory.ts';

/** `ledger` is true of the old bytes. */
export function withTurnedRed(findings: Findings, memory: SuiteMemory, ledger: Ledger | undefined): Findings {
  const wasGreen = !!memory.recalled.onOldTree?.whole && memory.recalled.onOldTree.failing.length === 0;
  const turnedRed = findings.alreadyFailing.filter((failure) => wasGreen || (ledger && standsPassed(ledger, failure)));
  // In a part of the tests, one may fail only for want of another that is deferred.
  return findings.obstacle ? findings : { ...findings, turnedRed };
}

function standsPassed(ledger: Ledger, failure: Failure): boolean {
  const test = findTest(ledger, failure);
  return test?.status === 'passed' && test.standing === 'current';
}
