// A branch as one step: from where it left its base to the files that are on disk.

import { join } from 'node:path';
import type { Context } from '../../sessions/context.ts';
import type { Step } from '../../sessions/session.ts';
import { Rejection } from '../../system/rejection.ts';
import { isRealChange, readEntry } from '../../workspace/entry.ts';
import { exportChangedFiles, mergeBaseOf } from '../../workspace/git.ts';
import { withScratch } from '../../workspace/state/scratch.ts';

export async function branchAsStep({ blobs, changeId, env, here, home }: Context, base: string): Promise<Step> {
  const { root } = here;
  const commit = await mergeBaseOf(root, env, base);
  if (!commit) {
    throw new Rejection(
      `git finds no commit that HEAD shares with ${JSON.stringify(base)}. Check the name, and that the clone is not shallow.`,
    );
  }
  return withScratch(home, async (scratch) => {
    const old = join(scratch.make(), 'old');
    const names = await exportChangedFiles(root, env, commit, old);
    if (!names) throw new Rejection(`git cannot read the files of ${commit}.`);
    const files = names.map((name) => ({
      path: join(root, name),
      before: readEntry(blobs, join(old, name)),
      after: readEntry(blobs, join(root, name)),
    }));
    // With no time, no failure counts as old just because it has been seen before.
    return { id: changeId, files: files.filter(isRealChange) };
  });
}
