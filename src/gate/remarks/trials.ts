// Runs a suite on variants of the work, always in a copy. What a trial showed is stored, so that the idle time, the
// stop and `report` each go on where the other ended.

import { z } from 'zod';
import { RunLog } from '../../history/run-log.ts';
import { afterChanges } from '../../ledger/debts.ts';
import { impactOf } from '../../ledger/impact.ts';
import { findTest, holdsAny, type Ledger, marksOf, type RecordedTest, type RecordedUnit } from '../../ledger/ledger.ts';
import { failuresOf } from '../../model/failures.ts';
import type { RemarkKind } from '../../model/review.ts';
import { ResultStore } from '../../results/result-store.ts';
import { nameOfSuite } from '../../results/suite-results.ts';
import type { ChangedFile, Results, Scope, Selection } from '../../runners/runner.ts';
import { unitsOf } from '../../runners/shared/scope.ts';
import type { Context } from '../../sessions/context.ts';
import { digest } from '../../system/digest.ts';
import { ABSENT, type FileChange, statOf } from '../../workspace/entry.ts';
import { openLedger } from '../execution/bookkeeping.ts';
import { aloneIfNeeded } from '../execution/data-guard.ts';
import { selectTests } from '../execution/jobs.ts';
import { runInCopy } from '../execution/project-copy.ts';
import { type OpenSuite, recallSuite } from '../execution/recalling.ts';
import { oldBytesShareData } from '../plan/suite-data.ts';
import { type PlannedSuite, timeoutMsOf } from '../plan/test-plan.ts';

/** A file with other text, or with none. */
export interface Variant {
  path: string;
  text: string | undefined;
}

interface Trial {
  kind: RemarkKind;
  variants: Variant[];
  scope: Scope;
}

/** What a trial found, as a list of names. Undefined if it shows nothing. */
type TrialResult = string[] | undefined;

/** A copy starts cold. */
const START_MS = 500;
const SLOWDOWN = 4;

export class Trials {
  /** What the runner selects, by the paths that it was asked about. */
  private readonly selections = new Map<string, Selection>();

  private constructor(
    private readonly context: Context,
    private readonly open: OpenSuite,
    readonly ledger: Ledger,
    private readonly deadline: number,
  ) {}

  static async of(context: Context, planned: PlannedSuite, deadline: number): Promise<Trials> {
    const open = recallSuite(context, planned);
    const related = await selectTests(context, planned);
    const { ledger } = await openLedger(context, open, { stepFiles: [], related });
    return new Trials(context, open, ledger, deadline);
  }

  get planned(): PlannedSuite {
    return this.open.planned;
  }

  /** The tests that can tell the two sides of these files apart. Nothing, if there are none. */
  async scopeFor(files: ChangedFile[]): Promise<Scope | undefined> {
    const { context, ledger, planned } = this;
    const key = files.map(({ path }) => path).join('\n');
    const related = this.selections.get(key) ?? (await selectTests(context, { ...planned, files }));
    this.selections.set(key, related);
    if (!ledger.isComplete && related.kind === 'all') return { kind: 'all' };
    const impacts = files.map((file) => impactOf(file, ledger, planned.suite, true));
    const owed = afterChanges(ledger, { impacts, selected: related, related })
      .units.filter((unit) => [unit, ...unit.tests].some(({ standing }) => standing === 'owed'))
      .map(({ unit }) => unit);
    const unrecorded = !ledger.isComplete && related.kind === 'units' ? related.units : [];
    const units = [...new Set([...owed, ...unrecorded])];
    if (units.length > 0) return { kind: 'units', units };
    // The tool itself may load a file that no test imports.
    return holdsAny(
      ledger,
      impacts.flatMap(({ marks }) => marks),
    )(ledger.shared)
      ? { kind: 'all' }
      : undefined;
  }

  /** Whether every test went as it does in the project itself. */
  isAsUsual(results: Results): boolean {
    const red = new Set(this.open.memory.red.map(({ key }) => key));
    return (
      results.tests.length > 0 &&
      failuresOf(results).every(({ key }) => red.has(key)) &&
      results.tests.every((test) => test.status !== 'skipped' || findTest(this.ledger, test)?.status !== 'passed')
    );
  }

  async run({ kind, variants, scope }: Trial, read: (results: Results) => TrialResult): Promise<TrialResult> {
    const { context, planned, open } = this;
    const { dir, name } = nameOfSuite(planned.suite);
    const task = { dir, name: [name, variants.map(({ path, text }) => [path, text && digest(text)]), kind] };
    const store = new ResultStore(context, planned.workspace, task, z.array(z.string()));
    const known = store.find(open.tree);
    const expectedMs = START_MS + this.timeOf(scope);
    const leftMs = this.deadline - Date.now();
    if (known || expectedMs > leftMs || open.tree === undefined || oldBytesShareData(planned)) return known;

    const limitMs = Math.min(leftMs, SLOWDOWN * Math.max(timeoutMsOf(planned), expectedMs));
    // Where any new failure settles it, the first will do, unless that may be an old one.
    const stopsEarly = kind !== 'testsPassingBefore' && open.memory.red.length === 0;
    const files = variants.map((variant) => this.changeTo(variant));
    const traced = variants
      .filter(({ path, text }) => text !== undefined && planned.runner.sources.test(path))
      .map(({ path }) => path);
    const { run, unreached = [] } = await aloneIfNeeded(context, planned, () =>
      runInCopy(context, planned, files, { scope, limitMs, stopsEarly, traced, log: new RunLog('') }),
    );
    if (run.ended !== 'finished' || run.probeFailure) return undefined;
    // An absolute path that no runner has redirected leads the copy's tests back to the project's own code.
    const isMisled = this.isAsUsual(run) && unreached.some((path) => this.shouldReach({ kind, scope }, path));
    const found = isMisled ? undefined : read(run);
    if (found) store.keep(open.tree, found);
    return found;
  }

  private shouldReach({ kind, scope }: Omit<Trial, 'variants'>, path: string): boolean {
    const { ledger } = this;
    // That trial has to reach whatever any test does.
    if (kind === 'linesNotRun' && marksOf(ledger, path).length > 0) return true;
    const holds = holdsAny(ledger, marksOf(ledger, path));
    return ledger.marks.length === 0 || this.recordOf(scope).some(({ marks }) => holds(marks));
  }

  private recordOf(scope: Scope): (RecordedUnit | RecordedTest)[] {
    const wanted = unitsOf(scope);
    return this.ledger.units
      .filter(({ unit }) => wanted?.includes(unit) ?? true)
      .flatMap((unit) => [unit, ...unit.tests]);
  }

  private timeOf(scope: Scope): number {
    const recorded = this.recordOf(scope).reduce((sum, { ms }) => sum + ms, 0);
    return unitsOf(scope) ? recorded : this.open.memory.profile.wholeMs;
  }

  private changeTo({ path, text }: Variant): FileChange {
    if (text === undefined) return { path, before: ABSENT, after: ABSENT };
    const mode = (statOf(path)?.mode ?? 0o644) & 0o777;
    return { path, before: ABSENT, after: { kind: 'file', hash: this.context.blobs.put(text, path), mode } };
  }
}
