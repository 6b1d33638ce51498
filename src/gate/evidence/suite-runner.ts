import type { SuiteMemory } from '../../history/suite-memory.ts';
import type { Run, Scope, Suite } from '../../runners/runner.ts';
import type { TestEdits } from '../test-edits/test-edits.ts';

/** One suite, with the means to run it on both sides of a change. */
export interface SuiteRunner {
  suite: Pick<Suite, 'command' | 'outline'>;
  testEdits: TestEdits;
  memory: SuiteMemory;
  commandChanged: boolean;
  budgetMs: number;
  /** Whether all that is red has to be named, and not just one broken test. */
  namesAll: boolean;
  /** The run on the new bytes that looks for failures. */
  firstRun(scope: Scope, stopsEarly: boolean): Promise<Run>;
  run(scope: Scope, limitMs?: number): Promise<Run>;
  runOld(scope: Scope, limitMs?: number): Promise<OldRun>;
}

export interface OldRun {
  run: Run;
  ms: number;
  inCopy: boolean;
}
