// Runs the calls of a command one by one, whether they were learnt or are being seen just now.

import { relativePosix } from '../../system/paths.ts';
import type { Ended, Job, Run, Scope, Suite, Trace, Unit } from '../runner.ts';
import { isCutShort, unitsOf } from '../shared/scope.ts';
import { jobFor, type LearntCall } from './learnt.ts';
import { watchOutputs } from './outputs.ts';
import type { Script } from './script.ts';
import { asPartOfWhole, joinRuns, type Part, scopeOfPart, unitsAfter } from './units.ts';

export interface KnownCall extends LearntCall, Pick<Part, 'prefix'> {
  suite: Suite;
}

export function withSuite({ root }: Script, call: LearntCall, suite: Suite): KnownCall {
  const folder = relativePosix(root, suite.root);
  return { ...call, suite, prefix: folder ? `${folder}/` : '' };
}

export function withoutSuite({ suite, prefix, ...call }: KnownCall): LearntCall {
  return call;
}

export class CallRuns {
  private readonly runs: Ended[] = [];
  private unstarted?: Run;
  /** The calls as they were known before any had run. */
  private readonly known: Part[];

  /** What the runs show of their units is entered in `calls`. */
  constructor(
    readonly calls: KnownCall[],
    private readonly scope: Scope,
    private readonly job: Job,
  ) {
    this.known = calls.map(({ prefix, units }) => ({ prefix, units }));
  }

  /** Whether no further call is to run. */
  get isOver(): boolean {
    return !!this.unstarted || this.job.signal.aborted || this.runs.some((run) => isCutShort(run, this.job));
  }

  get result(): Run {
    return this.unstarted ?? joinRuns(this.runs);
  }

  /** What a call has to run, if anything. */
  scopeOf(index: number): Scope | undefined {
    const call = this.calls[index];
    // Of a call with no unit yet, nothing is known.
    return call?.units.length
      ? scopeOfPart(this.scope, this.known, index)
      : scopeOfPart(this.scope, call ? [call] : [], 0);
  }

  /** Gives whether its tests read an output. `amend` is told the same, and may change the results. */
  async run(
    index: number,
    job: Job,
    amend: (run: Ended, readsOutputs: boolean) => Ended = (run) => run,
  ): Promise<boolean> {
    const [call, scope] = [this.calls[index], this.scopeOf(index)];
    if (!call || !scope || this.isOver) return false;
    const wereRead = watchOutputs(call.outputs);
    const run = await call.suite.run(scope, jobFor(call, job));
    if (run.ended === 'unstarted') {
      this.unstarted = run;
      return false;
    }
    const readsOutputs = wereRead();
    call.units = unitsAfter(call, run);
    call.readers = this.readersAfter(index, unitsAfter({ ...call, units: [] }, run), readsOutputs);
    const amended = amend(readsOutputs ? withoutTraces(run) : run, readsOutputs);
    this.runs.push(asPartOfWhole(amended, this.calls, index));
    return readsOutputs;
  }

  private readersAfter(index: number, ran: readonly Unit[], readsOutputs: boolean): Unit[] {
    const known = this.calls[index]?.readers ?? [];
    if (!readsOutputs) return known.filter((unit) => !ran.includes(unit));
    if (ran.some((unit) => known.includes(unit))) return known;
    // A run of all says too little of each, but tests that run a second time after a build are there to try it.
    const isSuspect = (unit: Unit): boolean =>
      !!unitsOf(this.scope) || this.calls.slice(0, index).some(({ units }) => units.includes(unit));
    return [...known, ...ran.filter(isSuspect)];
  }
}

/** What a test enters in a build says nothing of the sources. */
function withoutTraces(run: Ended): Ended {
  const untraced = <T extends { trace?: Trace }>(one: T): T => ({ ...one, trace: undefined });
  return { ...run, tests: run.tests.map(untraced), units: run.units?.map(untraced) };
}
