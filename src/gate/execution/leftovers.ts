// Removes the files that a suite's runs have added to the project, and that `git status` would show.
// Someone else may have saved a new file meanwhile, so one counts only if a run in a copy makes it too.

import { join } from 'node:path';
import { z } from 'zod';
import { suiteKey } from '../../runners/detection.ts';
import { RUNNERS } from '../../runners/list.ts';
import type { Context } from '../../sessions/context.ts';
import { trySnapshot } from '../../sessions/snapshots.ts';
import { digest } from '../../system/digest.ts';
import { attempt } from '../../system/errors.ts';
import { type FileChange, reverse, statOf } from '../../workspace/entry.ts';
import { compareSnapshots } from '../../workspace/snapshots/snapshot.ts';
import { writeFiles } from '../../workspace/writing/disk.ts';
import { isCode } from '../plan/relevance.ts';
import type { PlannedSuite } from '../plan/test-plan.ts';
import type { RunRequest } from './jobs.ts';
import { runInCopy } from './project-copy.ts';

/** `failedAt` is when a copy last did not make some new file. */
const knownSchema = z.object({ paths: z.array(z.string()), failedAt: z.number() });

/** Or a suite whose files have new names each time would always run twice. */
const RETRY_MS = 600_000;
const MAX_REMEMBERED = 5000;

/** `finished` is the request of a run that came to its end. Without one, only what is known already is removed. */
export async function removeLeftovers(context: Context, planned: PlannedSuite, finished?: RunRequest): Promise<void> {
  const added = await addedFiles(context, planned);
  if (added.length === 0) return;
  const store = planned.workspace.store.within('cache', 'leftovers');
  const name = digest(suiteKey(planned));
  const known = store.read(name, knownSchema) ?? { paths: [], failedAt: 0 };
  const own = new Set(known.paths);
  const isOwn = ({ path }: FileChange): boolean =>
    own.has(path) || RUNNERS.some(({ temporary }) => temporary?.test(path));

  // New code is far more likely a person's, and generated code is meant to stay.
  const doubtful = added.filter((file) => !isOwn(file) && !isCode(file.path));
  if (finished && doubtful.some(({ after }) => after.kind !== 'folder') && Date.now() - known.failedAt > RETRY_MS) {
    const { entries } = await runInCopy(context, planned, reverse(doubtful), finished);
    for (const { path, after } of doubtful) if (entries.get(path)?.kind === after.kind) own.add(path);
    const failedAt = doubtful.every(isOwn) ? known.failedAt : Date.now();
    store.write(name, { paths: [...own].slice(-MAX_REMEMBERED), failedAt });
  }

  // One by one: a folder may hold something else, and a file may have been saved again.
  const innermostFirst = added.filter(isOwn).sort((a, b) => b.path.length - a.path.length);
  for (const removal of reverse(innermostFirst)) attempt(() => writeFiles(context.blobs, [removal]));
}

/** None without git, where nothing tells a build's output from a leftover. */
async function addedFiles(context: Context, { workspace, snapshot, view }: PlannedSuite): Promise<FileChange[]> {
  const { root } = workspace;
  const now = snapshot && statOf(join(root, '.git')) && (await trySnapshot(context, workspace, view.settings(root)));
  return (now ? compareSnapshots(context.blobs, root, snapshot, now) : []).filter(
    ({ before }) => before.kind === 'absent',
  );
}
