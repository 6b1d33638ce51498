import {
  describeThrown,
  excuseExitCode,
  guardMethods,
  isAskedToEnd,
  openPlan,
  record,
} from '../instrumentation/channel.ts';
import { recordReads, requiredFiles } from '../instrumentation/loads.ts';
import { recordShared } from '../instrumentation/recording.ts';
import { TAKEN_PLAN } from '../protocol.ts';
import type { Thrown } from '../results/events.ts';

interface TestFile {
  path: string;
  context: { config: { displayName?: { name: string } } };
}

interface Titled {
  ancestorTitles: string[];
  title: string;
}

interface ReportedTest extends Titled {
  status: string;
  location?: { line: number } | null;
  failureMessages: string[];
  failureDetails?: ({ matcherResult?: object } | undefined)[];
}

interface FileResult {
  testResults: ReportedTest[];
  testExecError?: { message?: string; stack?: string | null };
  failureMessage?: string | null;
}

export default class Reporter {
  private failed = false;
  private readonly running = new Set<TestFile>();

  /** jest makes one for each run, but loads this file once. */
  constructor() {
    openPlan(process.env[TAKEN_PLAN] ?? '');
  }

  async onTestFileStart(file: TestFile): Promise<void> {
    // jest then fails the file without loading it. Its own way to interrupt a run kills the workers.
    if (isAskedToEnd()) throw new Error('asked to end');
    this.running.add(file);
    record({ type: 'loading', path: file.path });
  }

  onTestCaseStart({ path }: TestFile, test: Titled): void {
    for (const file of this.onlyRunOf(path)) record({ type: 'start', ...identify(file, test) });
  }

  onTestCaseResult({ path }: TestFile, test: ReportedTest): void {
    for (const file of this.onlyRunOf(path)) reportTest(file, test);
  }

  /** Only this has the skipped tests and the last word on retries, so it replaces what was streamed. */
  onTestFileResult(file: TestFile, { testResults, testExecError, failureMessage }: FileResult): void {
    for (const one of this.running)
      if (one.path === file.path && one.context.config === file.context.config) this.running.delete(one);
    for (const test of testResults) record({ type: 'retract', ...identify(file, test) });
    for (const test of testResults) reportTest(file, test);
    if (testExecError) {
      const error = describeThrown(testExecError);
      const message = error.message || error.stack || (failureMessage ?? '');
      record({
        type: 'fault',
        file: file.path,
        error: { ...error, message, stack: `${error.stack}\n${failureMessage}` },
      });
    }
    record({ type: 'end', file: file.path });
    this.failed ||= testExecError !== undefined || testResults.some(({ status }) => status === 'failed');
  }

  onRunComplete(): void {
    recordReads();
    recordShared(requiredFiles());
    if (this.failed) excuseExitCode();
  }

  /** What jest streams comes with the same project whichever runs the file, and two may run it at once. */
  private onlyRunOf(path: string): TestFile[] {
    const runs = [...this.running].filter((file) => file.path === path);
    return runs.length === 1 ? runs : [];
  }
}

guardMethods(Reporter);

function identify({ path, context }: TestFile, { ancestorTitles, title }: Titled): { file: string; names: string[] } {
  const project = context.config.displayName?.name;
  return { file: path, names: [...(project ? [`[${project}]`] : []), ...ancestorTitles, title] };
}

function reportTest(file: TestFile, test: ReportedTest): void {
  const status = test.status === 'passed' || test.status === 'failed' ? test.status : 'skipped';
  const error = status === 'failed' ? describe(test) : undefined;
  record({ type: 'test', ...identify(file, test), status, line: test.location?.line, error });
}

function describe({ failureMessages: [stack = ''], failureDetails }: ReportedTest): Thrown {
  const details = failureDetails?.[0];
  return { ...describeThrown(details?.matcherResult ?? details), name: undefined, message: stack, stack };
}
