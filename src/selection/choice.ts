// The one function that chooses tests. The ledger narrows what an edit waits for, and excuses nothing at the stop.

import type { Ledger } from '../ledger/ledger.ts';
import type { SuiteMemory } from '../results/suite-memory.ts';
import type { Selection } from '../runners/runner.ts';
import { widened } from '../runners/shared/import-graph.ts';
import { type Schedule, type StepToTest, scheduleOwed, scheduleStep } from './schedule.ts';

/** Why tests are run. */
export type Occasion =
  /** `waitMs` is for the tests beyond the nearest. */
  { kind: 'change'; hold?: string; waitMs: number } | { kind: 'background'; isFirst: boolean } | { kind: 'stop' };

export interface Knowledge extends StepToTest {
  ledger: Ledger;
  memory: SuiteMemory;
  /** What the runner selects for the changed files. */
  related: Selection;
}

export function chooseTests(occasion: Occasion, { ledger, memory, related, ...step }: Knowledge): Schedule {
  // While the whole suite could not run, nothing was known of the tests outside any selection.
  const selection = memory.couldNotRun ? widened(related) : related;
  switch (occasion.kind) {
    case 'change':
      return scheduleStep(ledger, selection, {
        ...step,
        waitMs: occasion.waitMs,
        needsFailed: occasion.hold !== undefined,
      });
    case 'background':
      // A later step may have met what an owed one broke, and taken it for an old failure.
      return scheduleOwed(ledger, selection, occasion.isFirst ? memory.recentFailures : []);
    case 'stop':
      return { selection: widened(selection) };
  }
}
