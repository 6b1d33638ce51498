import type { Role } from '../../commands/rule.ts';
import type { Environment } from '../../system/process.ts';
import type { Call, Job, ProjectView, Run, Suite } from '../runner.ts';

/** A project's test command that is more than one plain call of a test tool. */
export interface Script extends Pick<Suite, 'runner' | 'root' | 'command' | 'definition' | 'skippedTools'> {
  view: ProjectView;
  /** Runs it as a whole. */
  start(job: Job): Promise<Run>;
  /** What its steps get, and its test tools do not need. */
  variables?: Environment;
  /** The user has written it, so it runs each time, with all its steps. */
  isAsWritten?: boolean;
  /** The steps that do not run. */
  skips: readonly Role[];
  /** Undefined unless the call is one of a test tool that this suite is to run. */
  suiteOf(call: Call): Suite | undefined;
  /** The suites of the calls that its text shows. They serve until it has been watched. */
  expected: Suite[];
  /** Whether the call runs the tests of another suite. */
  isAnothers?(call: Call): boolean;
  /** What runs in its place if it turns out to leave this suite's tests alone. */
  plain?: Suite;
  /** Matches the files that its test tools load. */
  sources: RegExp;
}

export const CHECKS_AND_INSTALLS: readonly Role[] = ['check', 'install'];
