// Several steps of an agent, as one change of the files that are on disk now.

import type { Context } from '../../sessions/context.ts';
import type { Step } from '../../sessions/session.ts';
import { isWithin } from '../../system/paths.ts';
import { gitPosition, headAt } from '../../workspace/git.ts';
import { netChange, takeBack } from '../../workspace/writing/replay.ts';
import type { ChangeUnderTest } from './change.ts';

export interface NetSteps {
  change: ChangeUnderTest;
  /** Whether some of it was left out, because a switch of branches has taken it off the disk. */
  isPartlyElsewhere: boolean;
}

export function netSteps({ blobs }: Context, steps: readonly Step[]): NetSteps {
  const switchedRoots = ({ positions = {} }: Step): string[] =>
    Object.keys(positions).filter((root) => headAt(positions[root] ?? '') !== headAt(gitPosition(root)));
  const all = steps.map(({ files }) => files);
  const switched = steps.map(switchedRoots);
  // What the other branch has in those lines is not the agent's doing.
  const gone = new Set(switched.flat().length > 0 ? takeBack(blobs, all).conflicts : []);
  const own = all.map((files, index) =>
    files.filter(({ path }) => !gone.has(path) || !switched[index]?.some((root) => isWithin(root, path))),
  );
  return {
    change: { ...netChange(blobs, own), stepFiles: [] },
    isPartlyElsewhere: own.flat().length < all.flat().length,
  };
}
