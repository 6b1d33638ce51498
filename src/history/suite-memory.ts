// What earlier runs showed. It may excuse a failure or keep a hold red, and never causes a revert.

import { join } from 'node:path';
import { z } from 'zod';
import { passedKeys, saysTheSame } from '../model/failures.ts';
import { type Failure, failureSchema } from '../model/findings.ts';
import type { NamedTest } from '../model/verdict.ts';
import { RUNNERS } from '../runners/list.ts';
import { type Results, type Suite, WHOLE_SUITE } from '../runners/runner.ts';
import { environmentDigest } from '../runners/shared/environment-digest.ts';
import type { Context } from '../sessions/context.ts';
import { trySnapshot } from '../sessions/snapshots.ts';
import { digest } from '../system/digest.ts';
import { isWithin } from '../system/paths.ts';
import { type FileChange, isFileChange, isSame, statOf } from '../workspace/entry.ts';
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
export type RememberedFailure = z.infer<typeof rememberedSchema>;

const memorySchema = z.object({
  /** The tree, dependencies and environment that `failing` is true of. */
  snapshot: z.string().optional(),
  /** The digest of the environment. */
  setting: z.string(),
  failing: z.array(rememberedSchema),
  flaky: z.array(z.string()),
  /** Whether the whole suite passed on `snapshot`. */
  allGreen: z.boolean(),
  slowestMs: z.number(),
  /** What the whole suite took when it last ran to its end. */
  wholeMs: z.number().optional(),
  /** The keys of the failures at the last stop or `check`, of which the person knows. Absent before the first. */
  toldRed: z.array(z.string()).optional(),
  /** Recording coverage made it miss a budget that it keeps without. */
  isTooSlowToRecord: z.boolean().optional(),
  /** Our probe could not look into it, and the agent has been told. */
  isJudgedWhole: z.boolean().optional(),
  /** Files of the project that its tests write. */
  outputs: z.array(z.string()).optional(),
});
export type StoredMemory = z.infer<typeof memorySchema>;

export const BLANK_MEMORY: StoredMemory = { setting: '', failing: [], flaky: [], allGreen: false, slowestMs: 0 };

interface SuiteOnDisk {
  suite: Suite;
  workspace: Workspace;
  /** The tree now. */
  snapshot?: Snapshot;
}

interface Question extends SuiteOnDisk {
  /** What has changed since the last verdict. */
  stepFiles: readonly FileChange[];
  hold?: string;
  /** Given when the judgement is against the tree as it was at this time, and not right before the step. */
  since?: number;
}

export interface MemoryUpdate
  extends Pick<StoredMemory, 'failing' | 'allGreen' | 'outputs' | 'isTooSlowToRecord' | 'wholeMs' | 'toldRed'> {
  /** The results on the bytes that stay on disk. Absent after a revert. */
  results?: Results;
  flaky: Failure[];
  ms?: number;
}

/** A digest of what decides a suite's results beside the files: variables and installed packages. */
export function environmentOf({ env }: Context, { root }: Suite): string {
  return environmentDigest(
    env,
    RUNNERS.flatMap((runner) => runner.installStamps?.(root) ?? []),
  );
}

export function recallSuite(context: Context, question: Question): SuiteMemory {
  const { suite, workspace, hold, since } = question;
  const stored = workspace.store.read(nameOf(suite), memorySchema) ?? BLANK_MEMORY;
  const digest = environmentOf(context, suite);
  // Comparing two snapshots has a cost, so it is done only when something depends on it.
  const isNeeded = stored.failing.length > 0 || (since !== undefined && stored.allGreen);
  const isCurrent = isNeeded && stored.setting === digest && leadsTo(context.blobs, stored.snapshot, question);
  const excuses = ({ stale, oldAt = Number.POSITIVE_INFINITY }: RememberedFailure): boolean =>
    isCurrent && !stale && (since === undefined || oldAt <= since);
  const failing = stored.failing.map((failure) => ({ ...failure, stale: !excuses(failure) }));
  return new SuiteMemory(
    { ...stored, setting: digest, failing, allGreen: stored.allGreen && isCurrent },
    { hold, since },
  );
}

/** One suite's memory, as far as it still holds. */
export class SuiteMemory {
  constructor(
    readonly stored: StoredMemory,
    private readonly question: Pick<Question, 'hold' | 'since'> = {},
  ) {}

  get slowestMs(): number {
    return this.stored.slowestMs;
  }

  get wholeMs(): number {
    return this.stored.wholeMs ?? 0;
  }

  /** Whether it has begun to fail since the last stop or `check`. */
  isNewToPerson({ key }: Failure): boolean {
    return this.stored.toldRed?.includes(key) === false;
  }

  /** Whether the whole suite passed right before the step. */
  get wasAllGreen(): boolean {
    return this.stored.allGreen;
  }

  get mayRecordCoverage(): boolean {
    return !this.stored.isTooSlowToRecord;
  }

  get wasJudgedWhole(): boolean {
    return !!this.stored.isJudgedWhole;
  }

  get knowsFailures(): boolean {
    return this.stored.failing.length > 0;
  }

  get couldNotRun(): boolean {
    return this.stored.failing.some(({ kind, unit }) => kind === 'build' && unit === WHOLE_SUITE);
  }

  /** In a hold nothing is reverted, so what was proven to be its doing needs no second proof. */
  rememberedCategory(failure: Failure): 'broken' | 'alreadyFailing' | undefined {
    const known = this.stored.failing.find(({ key, stale }) => key === failure.key && !stale);
    if (known?.hold && known.hold === this.question.hold) return 'broken';
    return known && saysTheSame(known, failure) ? 'alreadyFailing' : undefined;
  }

  /** At the stop: whether it failed so before the agent's work began. It may have been mended in between. */
  failedBeforeWork(failure: Failure): boolean {
    return (this.find(failure)?.oldAt ?? Number.POSITIVE_INFINITY) <= (this.question.since ?? 0);
  }

  /** The keys of the failures that were first taken for old ones after `since`. */
  get oldOnlySince(): string[] {
    const { since = Number.POSITIVE_INFINITY } = this.question;
    return this.stored.failing.filter(({ oldAt = 0 }) => oldAt > since).map(({ key }) => key);
  }

  /** Whether it has failed in this way before, if on another tree. */
  hasSeen(failure: Failure): boolean {
    return this.find(failure) !== undefined;
  }

  find(failure: Failure): RememberedFailure | undefined {
    return this.stored.failing.find((known) => known.key === failure.key && saysTheSame(known, failure));
  }

  wasFlaky(key: string): boolean {
    return this.stored.flaky.includes(key);
  }

  fixedBy(results: Results): NamedTest[] {
    const passed = passedKeys(results);
    return this.stored.failing.flatMap((failure): NamedTest[] => {
      if (failure.kind !== 'build')
        return passed.has(failure.key) ? [{ name: failure.name, file: failure.file, line: failure.line }] : [];
      const inUnit = results.tests.filter(({ unit }) => unit === failure.unit || failure.unit === WHOLE_SUITE);
      // A stale one, such as an unfinished step's, was never told under its unit's name.
      const isMended =
        !failure.stale &&
        inUnit.length > 0 &&
        inUnit.every(({ status }) => status !== 'failed') &&
        !results.faults.some(({ unit }) => unit === failure.unit);
      return isMended ? [{ name: failure.name, file: failure.file }] : [];
    });
  }

  isOutput(path: string): boolean {
    return !!this.stored.outputs?.includes(path);
  }
}

export async function updateSuiteMemory(
  context: Context,
  { suite, workspace, snapshot }: SuiteOnDisk,
  memory: SuiteMemory,
  update: MemoryUpdate,
): Promise<void> {
  const { stored } = memory;
  const { results, flaky, allGreen, ms, outputs } = update;
  const keys = new Set(update.failing.map(({ key }) => key));
  const seen = new Set([...(results ? [WHOLE_SUITE] : []), ...(results?.tests ?? []).map(({ unit }) => unit)]);
  const isOutdated = ({ key, unit, file }: Failure): boolean =>
    allGreen || seen.has(unit) || keys.has(key) || (file !== undefined && !statOf(file));
  const dated = update.failing.map((failure) => ({
    ...failure,
    oldAt: failure.oldAt && (memory.find(failure)?.oldAt ?? failure.oldAt),
  }));
  const failing = [...dated, ...stored.failing.filter((failure) => !isOutdated(failure))].slice(0, MAX_REMEMBERED);
  workspace.store.update(nameOf(suite), {
    // Tests may have written files since the last snapshot.
    snapshot: failing.length > 0 ? await trySnapshot(context, workspace) : allGreen ? snapshot : undefined,
    setting: stored.setting,
    failing,
    flaky: [...new Set([...flaky.map(({ key }) => key), ...stored.flaky])].slice(0, MAX_REMEMBERED),
    allGreen,
    // Fades, so that one cold build does not mark a suite as slow for ever.
    slowestMs: ms === undefined ? stored.slowestMs : roughly(Math.max(ms, stored.slowestMs * 0.8)),
    wholeMs: update.wholeMs === undefined ? stored.wholeMs : roughly(update.wholeMs),
    toldRed: update.toldRed ?? stored.toldRed,
    isTooSlowToRecord: update.isTooSlowToRecord || stored.isTooSlowToRecord,
    isJudgedWhole: results ? !!results.probeFailure || undefined : stored.isJudgedWhole,
    outputs: outputs ? [...new Set([...outputs, ...(stored.outputs ?? [])])].slice(0, MAX_REMEMBERED) : stored.outputs,
  } satisfies StoredMemory);
}

/** What a whole run has seen is old to whatever the agent does next, except to a hold that may have caused it. */
export function oldFromNowOn({ began, session }: Context, failure: RememberedFailure): RememberedFailure {
  return { ...failure, oldAt: began, stale: failure.stale || session.read().hold?.colour === 'red' };
}

/** What was red when it last ran, in any suite of the workspace. */
export function knownFailures({ store }: Workspace): RememberedFailure[] {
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

function nameOf({ runner, root, command }: Suite): string {
  return join('memory', `${digest(`${runner} ${root} ${command}`)}.json`);
}

/** All quick runs count as one time, so that most verdicts leave the memory as it is. */
function roughly(ms: number): number {
  return ms > 0 && ms < QUICK_MS ? 1 : ms;
}

/** Whether the step, and nothing else, lies between the remembered tree and today's. */
function leadsTo(
  blobs: Blobs,
  remembered: Snapshot | undefined,
  { workspace, snapshot, stepFiles }: Question,
): boolean {
  if (!remembered || !snapshot || !blobs.find(remembered)) return false;
  const differences = compareSnapshots(blobs, workspace.root, remembered, snapshot).filter(isFileChange);
  const own = new Map(
    stepFiles
      .filter((file) => isFileChange(file) && isWithin(workspace.root, file.path))
      .map((file) => [file.path, file.before]),
  );
  const isOwn = ({ path, before }: FileChange): boolean => {
    const expected = own.get(path);
    return expected !== undefined && isSame(expected, before);
  };
  return differences.length === own.size && differences.every(isOwn);
}
