import { join } from 'node:path';
import { onExit } from 'signal-exit';
import type { Doubt } from '../../model/findings.ts';
import { watchReads } from '../../runners/access-times.ts';
import type { Job, Run, Scope, Selection, Suite, Survey } from '../../runners/runner.ts';
import type { Context } from '../../sessions/context.ts';
import { digest } from '../../system/digest.ts';
import type { Environment } from '../../system/process.ts';
import { TREE_MARK } from '../../system/process-tree.ts';
import { type Entry, type FileChange, isSame, movedSince, readEntry, reverse } from '../../workspace/entry.ts';
import { gitPosition } from '../../workspace/git.ts';
import { withScratch } from '../../workspace/state/scratch.ts';
import { writeFiles } from '../../workspace/writing/disk.ts';
import type { Journal } from '../../workspace/writing/journal.ts';
import type { OldRun } from '../evidence/suite-runner.ts';
import { isCode } from '../plan/relevance.ts';
import type { Station } from '../plan/test-plan.ts';
import { withTwin } from './project-copy.ts';
import { RunLog } from './run-log.ts';

export interface LabSetup {
  /** All that lies between the old bytes and the new. */
  files: readonly FileChange[];
  /** Without a journal the project is never written, and the old bytes are tried in a copy. */
  journal?: Journal;
  /** Marks the processes that are started. */
  mark?: string;
  /** No run goes on past this time. */
  deadline?: number;
}

const NO_COPY: Run = { ended: 'unstarted', reason: 'the project could not be copied' };

const NO_TIME: Run = { ended: 'unstarted', reason: 'this call has used up the time that a hook is given' };

/** Runs suites on the new bytes and on the old, and notices when someone else touches the files meanwhile. */
export class Lab {
  /** Why the files may no longer be written, if something happened during the runs. */
  disturbance?: Doubt;
  /** Files where someone saved over the old bytes, in the very lines of the change. */
  conflicts: string[] = [];
  readonly logs: RunLog[] = [];
  /** What the project's own scripts, such as a `pretest` formatter, made of the change's files. */
  private readonly rewritten = new Map<string, Entry>();
  /** Reports and logs, which come out differently in every run. */
  private readonly outputs = new Set<string>();
  private readonly positions = new Map<string, string>();

  constructor(
    private readonly context: Context,
    private readonly setup: LabSetup,
  ) {}

  get timeLeft(): number {
    return (this.setup.deadline ?? Number.POSITIVE_INFINITY) - Date.now();
  }

  /** `files` as they are on disk now. */
  current(files: readonly FileChange[] = this.setup.files): FileChange[] {
    return files.map((file) => ({ ...file, after: this.rewritten.get(file.path) ?? file.after }));
  }

  select(station: Station, limitMs: number): Promise<Selection> {
    const { suite, files } = station.case;
    // Selection follows the names that code uses, and a link gives a file a name that the change does not show.
    if (!station.docket.snapshot || files.some(({ path }) => station.docket.view.aliasesOf(path).length > 0))
      return Promise.resolve({ kind: 'all', likely: [] });
    return this.withJob(station, limitMs, (job) => suite.select(files, job));
  }

  async run(station: Station, scope: Scope, limitMs: number, survey?: Survey): Promise<Run> {
    if (this.timeLeft <= 0) return NO_TIME;
    this.watchHead(station);
    const title = this.logs.length === 0 ? 'tests' : 'tests, again';
    const run = await this.runSuite(station, station.case.suite, scope, limitMs, title, survey);
    const rewrites = await this.ownRewrites(station, this.current(), scope, limitMs);
    for (const { path, before } of rewrites) this.rewritten.set(path, before);
    this.watchHead(station);
    // A run that the deadline ended must not be taken for a hang.
    return run.ended === 'timeout' && !survey && this.timeLeft <= 0 ? NO_TIME : run;
  }

  async runOld(station: Station, scope: Scope, limitMs: number): Promise<OldRun> {
    const { journal } = this.setup;
    const started = Date.now();
    if (this.timeLeft <= 0) return { run: NO_TIME, ms: 0, inCopy: false };
    if (movedSince(this.context.blobs, this.current()).length > 0) this.disturbance ??= 'changed-meanwhile';
    const inCopy = !journal || this.disturbance !== undefined;
    const run = await (inCopy ? this.inCopy(station, scope, limitMs) : this.inPlace(journal, station, scope, limitMs));
    return { run: run ?? NO_COPY, ms: Date.now() - started, inCopy };
  }

  private inCopy(station: Station, scope: Scope, limitMs: number): Promise<Run | undefined> {
    const oldBytes = reverse(this.current());
    return withTwin(this.context, station, oldBytes, ({ suite }) => this.runCopy(station, suite, scope, limitMs));
  }

  private async inPlace(journal: Journal, station: Station, scope: Scope, limitMs: number): Promise<Run> {
    const { blobs, changeId } = this.context;
    const rollForward = (): void =>
      void this.conflicts.push(...journal.recover().flatMap(({ conflicts }) => conflicts));
    const forget = onExit(rollForward);
    try {
      journal.tryOldBytes(changeId, this.current());
      const run = await this.runSuite(station, station.case.oldSuite, scope, limitMs, 'tests, on the old bytes');
      writeFiles(blobs, await this.ownRewrites(station, reverse(this.current()), scope, limitMs));
      return run;
    } finally {
      forget();
      rollForward();
      journal.judging(changeId, this.current());
      this.watchHead(station);
    }
  }

  /**
   * The files that are no longer as `expected`, each leading from what is on disk back to that. They are the project's
   * own doing if a run in a copy rewrites them the same way. If not, someone else is at work, and none is given.
   */
  private async ownRewrites(
    station: Station,
    expected: FileChange[],
    scope: Scope,
    limitMs: number,
  ): Promise<FileChange[]> {
    const { blobs } = this.context;
    const moved = movedSince(blobs, expected).map((file) => ({ ...file, before: readEntry(blobs, file.path) }));
    if (this.disturbance) return [];
    if (moved.every(({ path }) => this.outputs.has(path))) return moved;
    const isOwn = await withTwin(this.context, station, expected, async ({ suite, pathOf }) => {
      await this.runCopy(station, suite, scope, limitMs);
      return moved.every(({ path, before: found, after }) => {
        const inTheCopy = readEntry(blobs, pathOf(path));
        if (!isCode(path) && !isSame(inTheCopy, after) && !isSame(inTheCopy, found)) this.outputs.add(path);
        return this.outputs.has(path) || (isSame(inTheCopy, found) && isSame(readEntry(blobs, path), found));
      });
    });
    if (!isOwn) this.disturbance = 'changed-meanwhile';
    return isOwn ? moved : [];
  }

  private watchHead({ docket: { workspace } }: Station): void {
    const position = gitPosition(workspace.root);
    if ((this.positions.get(workspace.root) ?? position) !== position) this.disturbance ??= 'head-moved';
    this.positions.set(workspace.root, position);
  }

  private runCopy(station: Station, suite: Suite, scope: Scope, limitMs: number): Promise<Run> {
    return this.withJob(station, limitMs, ({ cache, ...job }) => {
      // Cargo would take the copy's build for the project's own if they shared a folder.
      const env = { ...job.env, CARGO_TARGET_DIR: join(cache, 'target') };
      return suite.run(scope, {
        ...job,
        env,
        cache: job.scratch(),
        residents: undefined,
        log: this.openLog('tests, in a copy').add,
      });
    });
  }

  private runSuite(
    station: Station,
    suite: Suite,
    scope: Scope,
    limitMs: number,
    title: string,
    survey?: Survey,
  ): Promise<Run> {
    const { runner, files } = station.case;
    const foreign = files.filter(({ path }) => survey && suite.dialect && !runner.sources.test(path));
    return this.withJob(station, limitMs, async (job) => {
      const readSince = watchReads(foreign.map(({ path }) => path));
      const run = await suite.run(scope, { ...job, ...survey, log: this.openLog(`${title}: ${suite.command}`).add });
      if (run.ended === 'unstarted' || !run.unreached) return run;
      const read = new Set(readSince());
      const deleted = foreign.filter(({ path, after }) => after === undefined && isCode(path));
      const unread = run.unreached.filter(({ path, oldBuild }) => oldBuild || !read.has(path));
      return { ...run, unreached: [...unread, ...deleted.map(({ path }) => ({ path }))] };
    });
  }

  private openLog(title: string): RunLog {
    const log = new RunLog(title);
    this.logs.push(log);
    return log;
  }

  private withJob<T>({ docket, case: { suite } }: Station, limitMs: number, use: (job: Job) => Promise<T>): Promise<T> {
    const cache = docket.workspace.store.within('cache', digest(`${suite.runner} ${suite.root}`));
    return withScratch(this.context.home, (scratch) =>
      use({
        env: this.environment(),
        signal: AbortSignal.timeout(Math.max(0, Math.ceil(Math.min(limitMs, this.timeLeft + 1)))),
        log: () => {},
        scratch: () => scratch.make(),
        cache: cache.make(),
        residents: this.context.residents,
      }),
    );
  }

  private environment(): Environment {
    // Inherited, NODE_TEST_CONTEXT makes `node --test` report to a parent that is not there.
    const { NODE_TEST_CONTEXT: _, ...env } = this.context.env;
    return { ...env, [TREE_MARK]: `${env[TREE_MARK] ?? ''} ${this.setup.mark ?? ''}`.trim() };
  }
}
