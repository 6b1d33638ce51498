// What earlier runs say about one change. It may excuse a failure or keep a hold red, and never causes a revert.

import { isSameFailure, passedKeys } from '../model/failures.ts';
import type { Failure } from '../model/findings.ts';
import type { NamedTest } from '../model/verdict.ts';
import { type Results, WHOLE_SUITE } from '../runners/runner.ts';
import type { TreeId } from '../workspace/snapshots/snapshot.ts';
import type { Profile } from './profiles.ts';
import type { RedList, SeenFailure } from './red-lists.ts';
import type { SuiteResult } from './suite-results.ts';

export interface Recalled {
  profile: Profile;
  red: RedList;
  /** The tree without the change that is judged: one step, a hold, or all of an agent's work. */
  oldTree?: TreeId;
  onOldTree?: SuiteResult;
  /** The result on the tree as the last verdict left it. Absent for a single step, which may be reverted. */
  onLastTree?: SuiteResult;
  /** When the work began, for a stop or a background run. */
  since?: number;
}

export class SuiteMemory {
  constructor(readonly recalled: Recalled) {}

  get profile(): Profile {
    return this.recalled.profile;
  }

  get red(): SeenFailure[] {
    return this.recalled.red.failing;
  }

  get couldNotRun(): boolean {
    return this.red.some(({ kind, unit }) => kind === 'build' && unit === WHOLE_SUITE);
  }

  /** The keys of the failures that are not known to be older than the work. */
  get recentFailures(): string[] {
    return this.red.filter((failure) => !this.failedBeforeWork(failure)).map(({ key }) => key);
  }

  /** `broken` can only be of an earlier step of the same hold or work, so it needs no second proof. */
  rememberedCategory(failure: Failure): 'broken' | 'alreadyFailing' | undefined {
    const { oldTree, onOldTree, onLastTree } = this.recalled;
    const earlier = onLastTree?.failing.find(({ key, compared }) => key === failure.key && compared?.tree === oldTree);
    if (earlier?.compared?.category === 'broken') return 'broken';
    const old = [...(onOldTree?.failing ?? []), ...(earlier?.compared ? [earlier] : [])];
    return old.some((known) => isSameFailure(known, failure)) ? 'alreadyFailing' : undefined;
  }

  /** Whether it failed so before the agent's work began. It may have been mended in between. */
  failedBeforeWork(failure: Failure): boolean {
    return (this.find(failure)?.oldAt ?? Number.POSITIVE_INFINITY) <= (this.recalled.since ?? 0);
  }

  /** Whether it has begun to fail since the last stop or `check`. */
  isNewToPerson(failure: Failure): boolean {
    const { told } = this.recalled.red;
    return told ? !told.includes(failure.key) : this.hasTurnedRed(failure);
  }

  /** By its key alone, since what a failed run left behind makes it fail in another way. */
  hasTurnedRed({ key }: Failure): boolean {
    return this.red.some((known) => known.key === key && known.hasTurnedRed);
  }

  /** Whether it has failed in this way before, if on another tree. */
  hasSeen(failure: Failure): boolean {
    return this.find(failure) !== undefined;
  }

  find(failure: Failure): SeenFailure | undefined {
    return this.red.find((known) => isSameFailure(known, failure));
  }

  fixedBy(results: Results): NamedTest[] {
    const passed = passedKeys(results);
    return this.red.flatMap(({ key, kind, unit, name, file, line, isUnfinished }): NamedTest[] => {
      if (kind !== 'build') return passed.has(key) ? [{ name, file, line }] : [];
      const inUnit = results.tests.filter((test) => test.unit === unit || unit === WHOLE_SUITE);
      // An unfinished step was never told under its unit's name.
      const isMended =
        !isUnfinished &&
        inUnit.length > 0 &&
        inUnit.every(({ status }) => status !== 'failed') &&
        !results.faults.some((fault) => fault.unit === unit);
      return isMended ? [{ name, file }] : [];
    });
  }
}
