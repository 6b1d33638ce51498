// Runs a project's command, and takes over each call of a test tool at the moment when the command makes it.

import { isDeepStrictEqual } from 'node:util';
import { isWithin } from '../../system/paths.ts';
import {
  type Call,
  type Ended,
  type Fault,
  type Job,
  type Run,
  type Scope,
  type Suite,
  WHOLE_SUITE,
} from '../runner.ts';
import { showsReads, watchReads } from '../shared/access-times.ts';
import { browserToolOf } from '../shared/browsers.ts';
import { type Step, withAnswers } from './answering.ts';
import { runAsWritten } from './as-written.ts';
import { CallRuns, type KnownCall, withoutSuite, withSuite } from './calls.ts';
import { digestOfInputs, type Learnt, type LearntCall, leavesRunning } from './learnt.ts';
import { stateOf, type Written, watchWrites } from './outputs.ts';
import type { Answer } from './protocol.ts';
import type { Script } from './script.ts';
import { isWorthWatching, mayTest, needsCommand, removedBy, type SortedStep, sortStep } from './steps.ts';
import { LATER_STEPS } from './units.ts';

export interface Watched {
  run: Run;
  learnt: Learnt;
  /** If not, it may have more calls than were seen. */
  hasEndedWell: boolean;
  /** It failed by itself after a call, perhaps for want of what the tool would have printed or written. */
  failedAfterCall: boolean;
}

export interface Earlier {
  /** As they were last seen, if the command is still the same. */
  calls: KnownCall[];
  /** Whether any call has been seen, or shows in its text. */
  hasCalls: boolean;
  needsRealRuns: boolean;
}

/** Past this many, watching them would cost more than a build may. */
const MAX_OUTPUTS = 5000;
const SKIPPED: Answer = { action: 'end', isSuccess: true };

export class Watching {
  private readonly steps: SortedStep[] = [];
  private readonly written: Written[] = [];
  /** The changed sources that the steps have read. */
  private readonly built = new Set<string>();
  private readonly skippedTools = new Set<string>();
  private readonly sources: string[];
  private readonly runs: CallRuns;
  /** How many calls the command has made. */
  private count = 0;
  private hasOthersTests = false;
  private hasSkipped = false;
  private latest: Promise<unknown> = Promise.resolve();
  private writtenSince: () => Written[] = () => [];
  private readSince: () => string[] = () => [];

  constructor(
    private readonly script: Script,
    private readonly earlier: Earlier,
    private readonly scope: Scope,
    private readonly job: Job,
  ) {
    const startsAfresh = scope.kind === 'all';
    const calls = earlier.calls.map((call) => ({ ...call, units: startsAfresh ? [] : call.units }));
    this.runs = new CallRuns(calls, scope, job);
    this.sources = job.traced?.filter((path) => script.sources.test(path)) ?? [];
  }

  async run(): Promise<Watched> {
    const { script, job } = this;
    await this.lookAfresh();
    const env = { ...job.env, ...script.variables };
    const whole = await withAnswers({ ...job, env }, script.start, (step) => this.answer(step));
    const failure = whole.ended === 'finished' ? failureOf(whole) : undefined;
    const hasEndedWell = whole.ended === 'finished' && !failure && !this.runs.isOver;
    return {
      run: await this.conclude(whole, failure),
      learnt: this.learnt(hasEndedWell),
      hasEndedWell,
      failedAfterCall: !!failure && this.count > 0 && !this.runs.isOver,
    };
  }

  private async answer(seen: Step): Promise<Answer> {
    const { script, steps } = this;
    if (!isWithin(script.view.top, seen.dir)) return { action: 'run' };
    const call = callOfStep(seen);
    const suite = script.suiteOf(call);
    if (suite) {
      // One at a time, as their reads could not be told apart.
      const answered = this.latest.then(() => this.takeOver(seen, suite));
      this.latest = answered.catch(() => {});
      return answered;
    }
    const step = sortStep(seen, steps);
    const isAnothers = script.isAnothers?.(call);
    this.hasOthersTests ||= !!isAnothers;
    if (isAnothers || script.skips.includes(step.role)) {
      this.hasSkipped = true;
      const browserTool = browserToolOf(step.argv);
      if (browserTool) this.skippedTools.add(browserTool);
      return SKIPPED;
    }
    steps.push(step);
    return { action: isWorthWatching(step) ? 'watch' : 'run' };
  }

  private async takeOver(step: Step, suite: Suite): Promise<Answer> {
    const { runs, job, built } = this;
    for (const path of this.readSince()) built.add(path);
    this.written.push(...this.writtenSince());
    const index = this.count++;
    const call = this.learnCall(step, suite, runs.calls[index]);
    runs.calls[index] = call;

    // A warm tool would not see what the command has just prepared.
    const isPrepared = call.needsCommand || call.outputs.length > 0;
    const withBuilt = (run: Ended, readsOutputs: boolean): Ended => {
      const isReached = (path: string): boolean =>
        (readsOutputs || call.needsCommand) && this.sources.includes(path) && (built.has(path) || !showsReads(path));
      return { ...run, unreached: run.unreached?.filter(({ path, oldBuild }) => oldBuild || !isReached(path)) };
    };
    await runs.run(index, isPrepared ? { ...job, warmProcesses: undefined } : job, withBuilt);
    const answer = this.earlier.needsRealRuns && !runs.isOver ? await runAsWritten(call, job) : SKIPPED;
    await this.lookAfresh();
    // The command then tidies up as it does after failed tests.
    return runs.isOver ? { action: 'end', isSuccess: false } : answer;
  }

  private learnCall(step: Step, suite: Suite, before?: KnownCall): KnownCall {
    const { script, steps, written } = this;
    const call = callOfStep(step);
    const outputs = [...new Set(written.map(({ path }) => path))];
    const isSame = before?.dir === call.dir && isDeepStrictEqual(before.argv, call.argv);
    // As after `$(which chromium)`. It is gone with this run.
    const namesStandIn = JSON.stringify(call).includes(this.job.scratch());
    const learnt: LearntCall = {
      ...call,
      unset: Object.keys(step.env).filter((name) => step.env[name] === undefined),
      units: isSame ? before.units : [],
      readers: isSame && this.scope.kind !== 'all' ? before.readers : [],
      needsCommand:
        needsCommand(step, steps, written) || outputs.length > MAX_OUTPUTS || leavesRunning(script) || namesStandIn,
      outputs: outputs.slice(0, MAX_OUTPUTS),
      removed: removedBy(steps),
      builtAt: stateOf(script.view, outputs.slice(0, MAX_OUTPUTS)),
    };
    return withSuite(script, learnt, suite);
  }

  /** What is read or written from here on is the doing of the command's own steps. */
  private async lookAfresh(): Promise<void> {
    this.readSince = watchReads(this.sources);
    this.writtenSince = await watchWrites(this.script.view.top);
  }

  private async conclude(whole: Run, failure?: Fault): Promise<Run> {
    const { script, runs, earlier, job } = this;
    const hasCalls = this.count > 0 || earlier.hasCalls;
    if (this.count === 0 && !failure && whole.ended === 'finished') {
      if (script.plain && !this.isWhole()) return script.plain.run(this.scope, job);
      return this.hasSkipped && !this.steps.some(mayTest) ? { ...whole, tests: [] } : whole;
    }
    const { result } = runs;
    if (!hasCalls || (whole.ended === 'unstarted' && this.count === 0)) return whole;
    if (result.ended !== 'finished') return result;
    if (whole.ended === 'timeout') return { ...result, ended: 'timeout', building: true };
    if (runs.isOver) return result;
    const missing: Fault[] =
      whole.ended === 'unstarted' ? [{ unit: WHOLE_SUITE, message: whole.reason, places: [] }] : [];
    const hidesNoTest = this.count >= Math.max(1, earlier.calls.length, script.expected.length);
    const failed = failure ? [{ ...failure, unit: hidesNoTest ? LATER_STEPS : failure.unit }] : [];
    return { ...result, faults: [...result.faults, ...missing, ...failed] };
  }

  private isWhole(): boolean {
    const { plain, expected } = this.script;
    return !plain || expected.length > 0 || (!this.hasOthersTests && this.steps.some(mayTest));
  }

  private learnt(hasEndedWell: boolean): Learnt {
    const { script, job } = this;
    const scripts = this.steps.filter(({ role }) => role === 'scripts');
    const folders = [...new Set(scripts.map(({ dir }) => dir))];
    const calls = [
      ...this.runs.calls.slice(0, this.count),
      ...(hasEndedWell ? [] : this.earlier.calls.slice(this.count)),
    ];
    return {
      calls: calls.map((call) => withoutSecrets(withoutSuite(call), job)),
      isWhole: hasEndedWell && calls.length === 0 && this.isWhole(),
      needsRealRuns: this.earlier.needsRealRuns,
      skippedTools: this.skippedTools.size > 0 ? [...this.skippedTools] : undefined,
      folders,
      inputs: digestOfInputs(script, folders, job),
    };
  }
}

function callOfStep({ argv, dir, env }: Step): Call {
  const set = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]]));
  return { argv, dir, env: Object.fromEntries(set) };
}

/** The failure of a command that was run as a whole. */
function failureOf({ tests, faults }: Ended): Fault | undefined {
  const failed = tests.find(({ status }) => status === 'failed');
  if (!failed) return faults[0];
  const { message = '', file, line, origin } = failed;
  return { unit: WHOLE_SUITE, message, places: file && line ? [{ file, line }] : origin ? [origin] : [] };
}

/** No secret is stored, so only the command can make such a call. */
function withoutSecrets(call: LearntCall, { maskWith }: Job): LearntCall {
  const mask = maskWith(call.env);
  const argv = call.argv.map(mask);
  const env = Object.fromEntries(Object.entries(call.env).map(([name, value]) => [name, mask(value)]));
  return isDeepStrictEqual([argv, env], [call.argv, call.env]) ? call : { ...call, argv, env, needsCommand: true };
}
