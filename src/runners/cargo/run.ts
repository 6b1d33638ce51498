import { availableParallelism } from 'node:os';
import { typed } from '../../commands/syntax.ts';
import {
  type Job,
  type Results,
  type Run,
  type Scope,
  type TestResult,
  type UnitResult,
  WHOLE_SUITE,
} from '../runner.ts';
import { isCutShort } from '../shared/scope.ts';
import { runPlain } from '../shared/whole.ts';
import { type Batch, batchesOf, planBatches, runBatch } from './batch.ts';
import { explainRemarks, readBuildFailure, whyUnstarted } from './build-errors.ts';
import type { Crate, Target } from './crate.ts';
import { explainDeath } from './failure.ts';
import { keepPrograms } from './kept/programs.ts';
import { repeatInKept } from './kept/repeating.ts';
import { readCrates } from './metadata.ts';
import type { Project } from './project.ts';
import { watchBuild } from './reach.ts';
import { crashed, isPlainProgram, readPlainProgram, readProgram } from './results.ts';
import { unitTimes } from './times.ts';
import type { Artifact, TestProgram, Transcript } from './transcript.ts';

/** Each crash costs a new start of the target. Past this many, the remaining tests go without a result. */
const MAX_RESTARTS = 20;
/** How far past the budget we go to learn which test hung. */
const LISTING_MS = 3000;

export async function runTargets(project: Project, scope: Scope, job: Job): Promise<Run> {
  const crates = await readCrates(project, job);
  const repeated =
    crates && scope.kind === 'tests' && !job.traced && (await repeatInKept(project, crates, scope.tests, job));
  if (repeated) return repeated;
  // Where Cargo cannot read its manifests, the project's own command tells why.
  const queue: Batch[] = crates ? planBatches(project, crates, scope) : [{ targets: [] }];
  const findUnreached = watchBuild(project, crates ?? [], job);
  const batches = new BatchQueue(project, crates ?? [], job);
  const run = await batches.run(queue);
  if (!job.traced || run.ended === 'unstarted' || run.probeFailure) return run;
  return { ...run, unreached: findUnreached(batches.artifacts, run.tests) };
}

/** Starts Cargo as often as it takes to get past the targets that do not build and the tests that crash. */
class BatchQueue {
  readonly artifacts: Artifact[] = [];
  private readonly tests = new Map<string, TestResult>();
  private readonly faults: Results['faults'] = [];
  private readonly units: UnitResult[] = [];
  private queue: Batch[] = [];
  private restarts = 0;

  constructor(
    private readonly project: Project,
    private readonly crates: readonly Crate[],
    private readonly job: Job,
  ) {}

  async run(batches: Batch[]): Promise<Run> {
    this.queue = batches;
    for (let batch = this.queue.shift(); batch; batch = this.queue.shift()) {
      const { exit, transcript } = await runBatch(this.project, batch, this.job);
      if (exit.ended === 'unstarted') return exit;
      this.artifacts.push(...transcript.artifacts);
      if (exit.ended === 'aborted') return this.timeOut(batch, transcript);
      transcript.endProgram();
      if (transcript.isUnreadable || transcript.programs.some((program) => this.isUnreadable(program))) {
        const plain = { ...this.project, command: typed(this.project.call) };
        return runPlain(plain, 'the output of `cargo test` cannot be read', this.job);
      }
      const reason = exit.code === 0 || transcript.programs.length > 0 ? undefined : whyUnstarted(transcript);
      if (reason) return { ended: 'unstarted', reason };
      for (const program of transcript.programs) await this.settle(batch, program);
      if (!batch.mode) this.units.push(...unitTimes(transcript));
      keepPrograms(this.project, transcript, [...this.tests.values()], this.job);
      if (isCutShort(this.results(), this.job)) break;
      if (exit.code !== 0 && !transcript.programs.some(({ failed }) => failed)) this.buildFailed(batch, transcript);
      if (this.faults.some((fault) => this.job.endsAt?.(fault))) break;
    }
    return { ended: 'finished', ...this.results() };
  }

  /** A runner or a test framework of the project's own may print anything. */
  private isUnreadable(program: TestProgram): boolean {
    const { target, harness, failed } = program;
    const isSilent = harness.stage === 'starting' && target.kind !== 'doc' && !failed;
    return isSilent && !isPlainProgram(this.project, this.crateOf(target), program);
  }

  private buildFailed(batch: Batch, transcript: Transcript): void {
    const { project, crates } = this;
    const tried = batch.targets;
    if (tried.length === 0 || transcript.programs.length > 0) {
      const said = transcript.programs.at(-1)?.harness.output ?? transcript.remarks;
      this.faults.push({ unit: WHOLE_SUITE, ...explainRemarks(project, said) });
      return;
    }
    const waiting = this.queue.flatMap(({ targets }) => targets);
    const { faults, passedOver } = readBuildFailure(project, transcript, { crates, tried, waiting });
    this.faults.push(...faults);
    const isOpen = (target: Target): boolean =>
      !passedOver.includes(target) && !faults.some(({ unit }) => unit === target.unit);
    const rest = batchesOf(crates, tried.filter(isOpen)).map((next) => ({ ...next, names: batch.names }));
    this.queue = [...rest, ...this.queue.filter(({ targets }) => targets.some(isOpen))];
  }

  private async settle(batch: Batch, program: TestProgram): Promise<void> {
    this.record(program);
    if (!crashed(program)) return;
    const { target, harness } = program;
    const culprit = harness.running;
    // The crash also lost what the failed tests printed, so they run again with those that had not run.
    const isOpen = (name: string): boolean => name !== culprit && (harness.results.get(name) ?? 'failed') === 'failed';
    const canProgress = culprit !== undefined || batch.mode !== 'serial';
    const names = canProgress && this.restarts++ < MAX_RESTARTS ? await this.list(batch, target, this.job.signal) : [];
    const open = names.filter(isOpen);
    if (open.length > 0) this.queue.unshift({ ...this.batchOf(target), names: open, mode: 'serial' });
    else if (culprit === undefined)
      this.faults.push({ unit: target.unit, ...explainDeath(this.project, harness.output) });
  }

  private async timeOut(batch: Batch, { programs }: Transcript): Promise<Run> {
    for (const program of programs.slice(0, -1)) this.record(program);
    const last = programs.at(-1);
    if (!last) return { ended: 'timeout', building: true, ...this.results() };
    const { stage, running, results } = last.harness;
    let stillRunning = running === undefined ? [] : [running];
    if (stage === 'testing' && running === undefined) {
      // Tests that run side by side are named only as they end. They start in the order of the list.
      const names = await this.list(batch, last.target, AbortSignal.timeout(LISTING_MS));
      stillRunning = names.filter((name) => !results.has(name)).slice(0, availableParallelism());
    }
    this.record(last, stillRunning);
    const building = last.target.kind === 'doc' ? stage !== 'testing' : stage === 'completed';
    return { ended: 'timeout', building, ...this.results() };
  }

  private async list({ names }: Batch, target: Target, signal: AbortSignal): Promise<string[]> {
    const listing: Batch = { ...this.batchOf(target), names, mode: 'list' };
    const { transcript } = await runBatch(this.project, listing, { ...this.job, signal });
    return transcript.programs.flatMap(({ harness }) => harness.listed);
  }

  /** `stillRunning` is given for the program that the timeout cut short. */
  private record(program: TestProgram, stillRunning?: readonly string[]): void {
    const { tests, faults } = isPlainProgram(this.project, this.crateOf(program.target), program)
      ? { tests: [readPlainProgram(this.project, program, stillRunning !== undefined)], faults: [] }
      : readProgram(this.project, program, stillRunning);
    for (const test of tests) this.tests.set(`${test.unit} ${test.name}`, test);
    this.faults.push(...faults);
  }

  private batchOf(target: Target): Batch {
    return { ...batchesOf(this.crates, [target])[0], targets: [target] };
  }

  private crateOf(target: Target): Crate | undefined {
    return this.crates.find(({ name }) => name === target.crate);
  }

  private results(): Results {
    return { tests: [...this.tests.values()], faults: this.faults, units: this.units };
  }
}
