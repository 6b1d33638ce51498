// A test that passed on the old bytes, and fails on them now, is not "already failing". Its surroundings have changed.

import type { Ledger } from '../../ledger/ledger.ts';
import { findTest } from '../../ledger/ledger.ts';
import type { Failure, Findings } from '../../model/findings.ts';
import type { SuiteMemory } from '../../results/suite-memory.ts';

/** `ledger` is true of the old bytes. */
export function withTurnedRed(findings: Findings, memory: SuiteMemory, ledger: Ledger | undefined): Findings {
  const wasGreen = memory.recalled.onOldTree?.greenWith !== undefined;
  const failures = findings.alreadyFailing.filter((failure) => wasGreen || (ledger && standsPassed(ledger, failure)));
  return failures.length === 0 || findings.obstacle
    ? findings
    : { ...findings, obstacle: { kind: 'turned-red', failures } };
}

function standsPassed(ledger: Ledger, failure: Failure): boolean {
  const test = findTest(ledger, failure);
  return test?.status === 'passed' && test.standing === 'current';
}
