// What earlier runs showed. It may excuse a failure, and never convicts a change.

import { join } from 'node:path';
import { z } from 'zod';
import { passedKeys, saysTheSame } from '../model/failures.ts';
import { type Failure, failureSchema } from '../model/findings.ts';
import type { NamedTest } from '../model/verdict.ts';
import { type Results, type Suite, WHOLE_SUITE } from '../runners/runner.ts';
import { settingOf } from '../runners/setting.ts';
import { digest } from '../system/digest.ts';
import { isWithin } from '../system/paths.ts';
import type { Environment } from '../system/process.ts';
import { concernsFile, type FileChange, isSame, statOf } from '../workspace/entry.ts';
import { compareSnapshots, type Snapshot } from '../workspace/snapshots/snapshot.ts';
import type { Blobs } from '../workspace/state/blobs.ts';
import type { Workspace } from '../workspace/workspace.ts';

const MAX_REMEMBERED = 500;
const QUICK_MS = 1000;

const rememberedSchema = failureSchema.extend({
  /** The hold that it has been failing in. */
  hold: z.string().optional(),
  /** Something changed since it was seen, so it excuses nothing. */
  stale: z.boolean().optional(),
  /** Since when it is known to fail whatever a later change does. */
  oldAt: z.number().optional(),
});
export type Remembered = z.infer<typeof rememberedSchema>;

const memorySchema = z.object({
  /** The tree, dependencies and environment that `failing` is true of. */
  snapshot: z.string().optional(),
  setting: z.string(),
  failing: z.array(rememberedSchema),
  flaky: z.array(z.string()),
  /** Whether the whole suite passed on `snapshot`. */
  allGreen: z.boolean(),
  slowestMs: z.number(),
  /** Recording coverage made it miss a budget that it keeps without. */
  isTooSlowToRecord: z.boolean().optional(),
  /** Our probe could not look into it, and the agent has been told. */
  isJudgedWhole: z.boolean().optional(),
});
type Memory = z.infer<typeof memorySchema>;

const BLANK: Memory = { setting: '', failing: [], flaky: [], allGreen: false, slowestMs: 0 };

export interface Occasion {
  workspace: Workspace;
  blobs: Blobs;
  env: Environment;
  /** The tree now, with `step` in it. */
  snapshot?: Snapshot;
  step: readonly FileChange[];
  hold?: string;
}

export interface Lesson {
  /** The results on the bytes that stay on disk. Absent after a revert. */
  results?: Results;
  failing: Remembered[];
  flaky: Failure[];
  allGreen: boolean;
  ms: number;
}

/** One suite's memory, as far as it still holds. */
export class SuiteMemory {
  private readonly name: string;
  private readonly memory: Memory;
  /** Compares two snapshots, so it is asked only when something depends on it. */
  private readonly holds: () => boolean;

  constructor(
    suite: Suite,
    private readonly occasion: Occasion,
  ) {
    this.name = join('memory', `${digest(`${suite.runner} ${suite.root} ${suite.command}`)}.json`);
    const stored = occasion.workspace.store.read(this.name, memorySchema) ?? BLANK;
    const setting = settingOf(suite.root, occasion.env);
    this.holds = () => stored.setting === setting && leadsTo(stored.snapshot, occasion);
    const isStale = stored.failing.length > 0 && !this.holds();
    const failing = isStale ? stored.failing.map((failure) => ({ ...failure, stale: true })) : stored.failing;
    this.memory = { ...stored, setting, failing };
  }

  get slowestMs(): number {
    return this.memory.slowestMs;
  }

  /** Whether the whole suite passed right before the step. */
  get wasAllGreen(): boolean {
    return this.memory.allGreen && this.holds();
  }

  get mayRecord(): boolean {
    return !this.memory.isTooSlowToRecord;
  }

  get wasJudgedWhole(): boolean {
    return !!this.memory.isJudgedWhole;
  }

  get knowsFailures(): boolean {
    return this.memory.failing.length > 0;
  }

  get wasBlocked(): boolean {
    return this.memory.failing.some(({ kind, unit }) => kind === 'build' && unit === WHOLE_SUITE);
  }

  /** In a hold nothing is reverted, so what was proven to be its doing needs no second proof. */
  standingOf(failure: Failure): 'broken' | 'alreadyFailing' | undefined {
    const known = this.memory.failing.find(({ key, stale }) => key === failure.key && !stale);
    if (known?.hold && known.hold === this.occasion.hold) return 'broken';
    return known && saysTheSame(known, failure) ? 'alreadyFailing' : undefined;
  }

  /** Whether it has failed in this way before, if on another tree. */
  hasSeen(failure: Failure): boolean {
    return this.recall(failure) !== undefined;
  }

  private recall(failure: Failure): Remembered | undefined {
    return this.memory.failing.find((known) => known.key === failure.key && saysTheSame(known, failure));
  }

  wasFlaky(key: string): boolean {
    return this.memory.flaky.includes(key);
  }

  fixedBy(results: Results): NamedTest[] {
    const passed = passedKeys(results);
    return this.memory.failing.flatMap((failure): NamedTest[] => {
      if (failure.kind !== 'build')
        return passed.has(failure.key) ? [{ name: failure.name, file: failure.file, line: failure.line }] : [];
      const inUnit = results.tests.filter(({ unit }) => unit === failure.unit || failure.unit === WHOLE_SUITE);
      const isMended =
        inUnit.length > 0 &&
        inUnit.every(({ status }) => status !== 'failed') &&
        !results.faults.some(({ unit }) => unit === failure.unit);
      return isMended ? [{ name: failure.name, file: failure.file }] : [];
    });
  }

  stopRecording(): void {
    this.memory.isTooSlowToRecord = true;
  }

  /** For a judgement against the tree as it was at `time`. */
  excuseOnlyOldAt(time: number): void {
    for (const failure of this.memory.failing) failure.stale = !(failure.oldAt !== undefined && failure.oldAt <= time);
  }

  /** `snapshotNow` is asked only when there is a failure to remember: tests may have written files since the last one. */
  async learn(
    { results, failing, flaky, allGreen, ms }: Lesson,
    snapshotNow: () => Promise<Snapshot | undefined>,
  ): Promise<void> {
    const seen = new Set([...(results ? [WHOLE_SUITE] : []), ...(results?.tests ?? []).map(({ unit }) => unit)]);
    const isOutdated = ({ key, unit, file }: Failure): boolean =>
      allGreen ||
      seen.has(unit) ||
      failing.some((failure) => failure.key === key) ||
      (file !== undefined && !statOf(file));
    const earlier = this.memory.failing.filter((failure) => !isOutdated(failure));
    const dated = failing.map((failure) => ({
      ...failure,
      oldAt: failure.oldAt && (this.recall(failure)?.oldAt ?? failure.oldAt),
    }));
    const remembered = [...dated, ...earlier].slice(0, MAX_REMEMBERED);
    this.occasion.workspace.store.update(this.name, {
      snapshot: remembered.length > 0 ? await snapshotNow() : allGreen ? this.occasion.snapshot : undefined,
      setting: this.memory.setting,
      failing: remembered,
      flaky: [...new Set([...flaky.map(({ key }) => key), ...this.memory.flaky])].slice(0, MAX_REMEMBERED),
      allGreen,
      // Fades, so that one cold build does not mark a suite as slow for ever.
      slowestMs: roughly(Math.max(ms, this.memory.slowestMs * 0.8)),
      isTooSlowToRecord: this.memory.isTooSlowToRecord,
      isJudgedWhole: results ? !!results.probeFailure || undefined : this.memory.isJudgedWhole,
    } satisfies Memory);
  }
}

/** What was red when it last ran, in any suite of the workspace. */
export function knownFailures({ store }: Workspace): Remembered[] {
  const memories = store.within('memory');
  return memories.list().flatMap((name) => memories.read(name, memorySchema)?.failing ?? []);
}

/** After a change was taken back without a run, the failures that came with it are no longer known. */
export function forgetFailures({ store }: Workspace, keys: readonly string[]): void {
  const memories = store.within('memory');
  for (const name of memories.list()) {
    const memory = memories.read(name, memorySchema);
    if (memory) memories.write(name, { ...memory, failing: memory.failing.filter(({ key }) => !keys.includes(key)) });
  }
}

/** All quick runs count as one time, so that most verdicts leave the memory as it is. */
function roughly(ms: number): number {
  return ms > 0 && ms < QUICK_MS ? 1 : ms;
}

/** Whether the step, and nothing else, lies between the remembered tree and today's. */
function leadsTo(remembered: Snapshot | undefined, { workspace, blobs, snapshot, step }: Occasion): boolean {
  if (!remembered || !snapshot || !blobs.find(remembered)) return false;
  const differences = compareSnapshots(blobs, workspace.root, remembered, snapshot).filter(concernsFile);
  const own = new Map(
    step
      .filter((file) => concernsFile(file) && isWithin(workspace.root, file.path))
      .map((file) => [file.path, file.before]),
  );
  const isOwn = ({ path, before }: FileChange): boolean => {
    const expected = own.get(path);
    return expected !== undefined && isSame(expected, before);
  };
  return differences.length === own.size && differences.every(isOwn);
}
