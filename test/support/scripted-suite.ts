// A suite that runs no process: each run is answered from a script.

import { failuresOf } from '../../src/model/failures.ts';
import { BLANK_PROFILE } from '../../src/results/profiles.ts';
import { SuiteMemory } from '../../src/results/suite-memory.ts';

/** `run({ a: 'passed' })` is a finished run of the test `a`, in the unit `u`. */
export const run = (statuses, more = {}) => ({
  ended: 'finished',
  faults: [],
  tests: Object.entries(statuses).map(([name, status]) => ({ unit: 'u', name, status, message: 'wrong' })),
  ...more,
});

export const fault = (more = {}) => ({ unit: 'u', file: '/p/u', message: 'boom', places: [], ...more });

export const failureIn = (results) => failuresOf(results)[0];

export const testEdits = (more = {}) => ({
  revisions: [],
  movesTests: false,
  mayAddCases: false,
  changesCode: true,
  writesTests: false,
  newFiles: [],
  touches: () => false,
  wrote: () => false,
  ...more,
});

export const memoryOf = (profile = {}) =>
  new SuiteMemory({ profile: { ...BLANK_PROFILE, ...profile }, red: { failing: [] } });

/** The last run of each list is repeated. `asked` lists the runs, as `new` and `old`. */
export function scriptedSuite({ onNew = [], onOld = [], ...more }) {
  const asked = [];
  const next = (runs, side) => {
    asked.push(side);
    return runs[Math.min(asked.filter((one) => one === side).length, runs.length) - 1];
  };
  return {
    asked,
    suite: { command: 'test' },
    paths: ['/p/a'],
    testEdits: testEdits(),
    memory: memoryOf(),
    records: false,
    commandChanged: false,
    budgetMs: 30_000,
    needsAllFailures: false,
    isHeldStep: false,
    changedFunctions: () => [],
    workLeft: () => [],
    passedBefore: () => false,
    isCompilerError: () => false,
    run: async () => next(onNew, 'new'),
    runOld: async () => ({ run: next(onOld, 'old'), ms: 1, inCopy: false }),
    ...more,
  };
}
