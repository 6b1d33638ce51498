// Gives gate/evidence/, which starts no process, the means to run one suite on both sides of a change.

import { findTest, type Ledger } from '../../ledger/ledger.ts';
import type { Context } from '../../sessions/context.ts';
import { once } from '../../system/once.ts';
import { changedFunctions } from '../evidence/changed-functions.ts';
import type { OldRun, SuiteUnderTest } from '../evidence/suite-under-test.ts';
import { oldBytesShareData } from '../plan/suite-data.ts';
import type { PlannedSuite } from '../plan/test-plan.ts';
import { nameChangesOf } from '../steps/names.ts';
import { searchIn } from '../steps/search.ts';
import { writesOnlyTestData } from '../steps/test-data.ts';
import { isCompilerError, type StepInProject, unfinishedBy } from '../steps/unfinished.ts';
import { testEditsOf } from '../test-edits/test-edits.ts';
import { mayRecord } from './bookkeeping.ts';
import { isInHold, needsAllFailures, type Purpose, unjudgedIn } from './purpose.ts';
import type { OpenSuite } from './recalling.ts';
import type { Runs } from './runs.ts';

interface Terms {
  /** Given if the change may be unfinished. */
  step?: StepInProject;
  purpose: Purpose;
  ledger: Ledger;
  budgetMs: number;
}

/** Nothing records what a build or a background command replaced. */
const UNKNOWN_OLD_BYTES: OldRun = {
  run: { ended: 'unstarted', reason: 'the earlier version of the files is not known' },
  ms: 0,
  inCopy: true,
};

const UNSAFE_OLD_BYTES: OldRun = {
  ...UNKNOWN_OLD_BYTES,
  run: { ended: 'unstarted', reason: "without the change, the tests may use the user's database" },
};

export function subjectOf(
  context: Context,
  open: OpenSuite,
  runs: Runs,
  { step, purpose, ledger, budgetMs }: Terms,
): SuiteUnderTest {
  const { planned, memory } = open;
  const { suite, runner, commandChanged, files } = planned;
  return {
    suite,
    paths: files.map(({ path }) => path),
    budgetMs,
    commandChanged,
    memory,
    records: mayRecord(context, open),
    testEdits: testEditsOf(planned),
    needsAllFailures: needsAllFailures(purpose),
    isHeldStep: !!step && isInHold(purpose),
    writesOnlyTestData: !!step && writesOnlyTestData(suite.root, files),
    changedFunctions: once(() => (purpose.kind === 'change' ? changedFunctions(files) : [])),
    workLeft: step ? unfinishedBy(step) : () => [],
    passedBefore: (failure) => findTest(ledger, failure)?.status === 'passed',
    isCompilerError: (failure) => isCompilerError(failure, files, runner.language),
    firstRun: (scope, options) => runs.onNewBytes(planned, scope, budgetMs, options),
    run: (scope, limitMs = budgetMs) => runs.onNewBytes(planned, scope, limitMs),
    async runOld(scope, limitMs = budgetMs) {
      if (unjudgedIn(purpose, planned.workspace)) return UNKNOWN_OLD_BYTES;
      return oldBytesShareData(planned) ? UNSAFE_OLD_BYTES : runs.onOldBytes(planned, scope, limitMs);
    },
  };
}

/** Gives nothing for a suite in which every failure counts as a mistake. */
export function stepOf({ files, suite: { outline }, runner, view }: PlannedSuite): StepInProject | undefined {
  const { language, code } = runner;
  if (!language || !outline) return undefined;
  return { files, language, outline, search: searchIn(view, code), nameChanges: once(() => nameChangesOf(files)) };
}
