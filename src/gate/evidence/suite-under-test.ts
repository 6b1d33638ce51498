import type { Failure, Unfinished } from '../../model/findings.ts';
import type { SuiteMemory } from '../../results/suite-memory.ts';
import type { FirstRunOptions, NamedFunction, Run, Scope, Suite } from '../../runners/runner.ts';
import type { TestEdits } from '../test-edits/test-edits.ts';

/** One suite, with the means to run it on both sides of a change. */
export interface SuiteUnderTest {
  suite: Pick<Suite, 'command' | 'outline'>;
  /** Those of the changed files. */
  paths: string[];
  testEdits: TestEdits;
  memory: SuiteMemory;
  /** Whether its runs may record what each test reaches. */
  records: boolean;
  commandChanged: boolean;
  budgetMs: number;
  /** Whether all that is red has to be named, and not just one broken test. */
  needsAllFailures: boolean;
  /** Whether the step falls in a hold in `steps` mode, where what is red needs no proof while it stays anyway. */
  isHeldStep: boolean;
  /** Whether what the step breaks counts as tests that it wrote, since it changed only their data. */
  writesOnlyTestData: boolean;
  /** Those whose calls a revert may show. */
  changedFunctions(): NamedFunction[];
  /** Those that show no more than that the step has work left, if the mode allows it. */
  workLeft(failures: readonly Failure[]): Unfinished[];
  /** Whether the record has it as a test that passed when it last ran. */
  passedBefore(failure: Failure): boolean;
  /** Whether the code alone causes it, so that no outage can. */
  isCompilerError(failure: Failure): boolean;
  /** The run on the new bytes that looks for failures. */
  firstRun(scope: Scope, options: Pick<FirstRunOptions, 'stopsEarly' | 'endsAt' | 'mayRecordCoverage'>): Promise<Run>;
  run(scope: Scope, limitMs?: number): Promise<Run>;
  runOld(scope: Scope, limitMs?: number): Promise<OldRun>;
}

export interface OldRun {
  run: Run;
  ms: number;
  inCopy: boolean;
}
