// Runs suites on the new bytes and on the old, and notices when someone else touches the files meanwhile.

import { mayLackMigration } from '../../data/outdated.ts';
import { RunLog } from '../../history/run-log.ts';
import type { Doubt } from '../../model/findings.ts';
import type { FirstRunOptions, Run, Scope } from '../../runners/runner.ts';
import type { Context } from '../../sessions/context.ts';
import { changedSince, type FileChange, isSame, readEntry, reverse } from '../../workspace/entry.ts';
import { gitPosition } from '../../workspace/git.ts';
import type { Journal } from '../../workspace/writing/journal.ts';
import type { OldRun } from '../evidence/suite-under-test.ts';
import { isCode } from '../plan/relevance.ts';
import { dataOf } from '../plan/suite-data.ts';
import type { PlannedSuite } from '../plan/test-plan.ts';
import { type RunRequest, runFirst, runSuite } from './jobs.ts';
import { removeLeftovers } from './leftovers.ts';
import { runInCopy } from './project-copy.ts';

export interface RunOptions {
  /** Where the old bytes are tried. A doubt that comes up during the runs sends them to a copy all the same. */
  oldBytes: { in: 'place'; journal: Journal } | { in: 'copy' };
  /** No run goes on past this time. */
  deadline: number;
  /** What all the runs that count into `spent` may take together. */
  allowance?: { ms: number; spent: { ms: number } };
}

/** What happened beside the test results. */
export interface SideEvents {
  /** The change as it is on disk now: the project's own scripts, such as a `pretest` formatter, may have rewritten it. */
  files: FileChange[];
  /** Why the files may no longer be written. */
  doubt?: Doubt;
  /** Files where someone saved over the old bytes, in the very lines of the change. */
  conflicts: string[];
  logs: RunLog[];
}

const NO_TIME: Run = { ended: 'unstarted', reason: 'this call has used up the time that it is given' };
/** With less than this left, a run that looks for failures is still begun, so that its tests are owed. */
const LEAST_RUN_MS = 1000;

/** All the test runs of one verdict. */
export class Runs {
  private doubt?: Doubt;
  private mayBeOutdated = false;
  private readonly conflicts: string[] = [];
  private readonly logs: RunLog[] = [];
  /** Reports and logs among the files, which come out differently in every run. */
  private readonly outputs = new Set<string>();
  /** For each suite that has run, the latest run that looked for failures and came to its end. */
  private readonly finished = new Map<PlannedSuite, RunRequest | undefined>();
  private readonly gitPositions = new Map<string, string>();

  constructor(
    private readonly context: Context,
    private files: FileChange[],
    private readonly options: RunOptions,
  ) {}

  /** With `first`, this is the run that looks for failures. */
  async onNewBytes(planned: PlannedSuite, scope: Scope, limitMs: number, first?: FirstRunOptions): Promise<Run> {
    if (this.isOutOfTime() || (!first && this.leftMs <= 0)) return NO_TIME;
    this.watchHead(planned);
    const hasRun = this.finished.has(planned);
    const request = this.request(`tests${hasRun ? ', again' : ''}: ${planned.suite.command}`, scope, limitMs);
    this.finished.set(planned, this.finished.get(planned));
    const run = await this.counted(
      request,
      first ? runFirst(this.context, planned, first, request) : runSuite(this.context, planned, planned.suite, request),
    );
    if (first && run.ended === 'finished') this.finished.set(planned, request);
    const rewritten = new Map(
      (await this.rewritesByTheProject(planned, this.files, request)).map(({ path, before }) => [path, before]),
    );
    this.files = this.files.map((file) => ({ ...file, after: rewritten.get(file.path) ?? file.after }));
    this.watchHead(planned);
    if (run.ended !== 'unstarted' && mayLackMigration(dataOf(planned).project, run)) this.mayBeOutdated = true;
    // A run that was given too little must not be taken for a hang.
    const wasCutShort = this.isOutOfTime() || request.limitMs < limitMs;
    return run.ended === 'timeout' && !first && wasCutShort ? NO_TIME : run;
  }

  async onOldBytes(planned: PlannedSuite, scope: Scope, limitMs: number): Promise<OldRun> {
    if (this.isOutOfTime() || this.leftMs <= 0) return { run: NO_TIME, ms: 0, inCopy: false };
    const started = Date.now();
    const { oldBytes } = this.options;
    const inPlace =
      oldBytes.in === 'place' && !this.checkDisk().doubt
        ? await this.swapAndRun(oldBytes.journal, planned, scope, limitMs)
        : undefined;
    const run =
      inPlace ??
      (await runInCopy(this.context, planned, reverse(this.files), this.request('tests, in a copy', scope, limitMs)))
        .run;
    const ms = Date.now() - started;
    this.spend(Math.min(ms, limitMs));
    return { run, ms, inCopy: !inPlace };
  }

  async tidyAfter(planned: PlannedSuite): Promise<void> {
    if (!this.finished.has(planned)) return;
    const latest = this.context.endSignal?.aborted || this.isOutOfTime() ? undefined : this.finished.get(planned);
    await removeLeftovers(this.context, planned, latest && { ...latest, log: new RunLog('') });
  }

  /** Looks whether someone has changed the files, and gives all that happened so far. */
  checkDisk(): SideEvents {
    const { files, conflicts, logs } = this;
    if (changedSince(this.context.blobs, files).length > 0) this.doubt ??= 'changed-meanwhile';
    return { files, conflicts, logs, doubt: this.doubt ?? (this.mayBeOutdated ? 'outdated-database' : undefined) };
  }

  /** Nothing, if the old bytes cannot be written. */
  private async swapAndRun(
    journal: Journal,
    planned: PlannedSuite,
    scope: Scope,
    limitMs: number,
  ): Promise<Run | undefined> {
    const { result, doubt, conflicts } = await journal.withOldBytes(this.files, async (rewrite) => {
      const request = this.request(`tests, without the change: ${planned.oldSuite.command}`, scope, limitMs);
      const run = await runSuite(this.context, planned, planned.oldSuite, request);
      rewrite(await this.rewritesByTheProject(planned, reverse(this.files), request));
      return run;
    });
    this.doubt ??= doubt;
    this.conflicts.push(...conflicts);
    this.watchHead(planned);
    return result;
  }

  /**
   * The files that are no longer as `expected`, each leading from what is on disk back to that. They are the project's
   * own doing if a run in a copy rewrites them the same way. If not, someone else is at work, and none is given.
   */
  private async rewritesByTheProject(
    planned: PlannedSuite,
    expected: FileChange[],
    { scope, limitMs }: RunRequest,
  ): Promise<FileChange[]> {
    const { blobs } = this.context;
    if (this.doubt) return [];
    const rewritten = changedSince(blobs, expected).map((file) => ({ ...file, before: readEntry(blobs, file.path) }));
    if (rewritten.every(({ path }) => this.outputs.has(path))) return rewritten;
    const { entries } = await runInCopy(
      this.context,
      planned,
      expected,
      this.request('tests, in a copy', scope, limitMs),
    );
    const isOwn = rewritten.every(({ path, before: found, after }) => {
      const inCopy = entries.get(path) ?? after;
      if (!isCode(path) && !isSame(inCopy, after) && !isSame(inCopy, found)) this.outputs.add(path);
      return this.outputs.has(path) || (isSame(inCopy, found) && isSame(readEntry(blobs, path), found));
    });
    if (!isOwn) this.doubt = 'changed-meanwhile';
    return isOwn ? rewritten : [];
  }

  private watchHead({ workspace: { root } }: PlannedSuite): void {
    const position = gitPosition(root);
    if ((this.gitPositions.get(root) ?? position) !== position) this.doubt ??= 'head-moved';
    this.gitPositions.set(root, position);
  }

  private request(title: string, scope: Scope, limitMs: number): RunRequest {
    const log = new RunLog(title);
    this.logs.push(log);
    const leftMs = Math.min(Math.max(this.leftMs, LEAST_RUN_MS), this.options.deadline - Date.now() + 1);
    return { scope, log, limitMs: Math.min(limitMs, leftMs) };
  }

  /** The time that a run takes to end politely does not count. */
  private async counted({ limitMs }: RunRequest, running: Promise<Run>): Promise<Run> {
    const started = Date.now();
    const run = await running;
    this.spend(Math.min(Date.now() - started, limitMs));
    return run;
  }

  private spend(ms: number): void {
    if (this.options.allowance) this.options.allowance.spent.ms += ms;
  }

  private get leftMs(): number {
    const { allowance } = this.options;
    return allowance ? allowance.ms - allowance.spent.ms : Number.POSITIVE_INFINITY;
  }

  private isOutOfTime(): boolean {
    return Date.now() >= this.options.deadline;
  }
}
