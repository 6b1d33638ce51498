// What failed when it last ran in one worktree, on whatever bytes. It says what is news, and what `status` shows.

import { z } from 'zod';
import { failureSchema } from '../model/findings.ts';
import { type Found, suiteKey } from '../runners/detection.ts';
import { digest } from '../system/digest.ts';
import type { Workspace } from '../workspace/workspace.ts';

const seenSchema = failureSchema.extend({
  /** Since when it is known to fail whatever a later change does. */
  oldAt: z.number().optional(),
  /** Whether some change was shown to have caused it, or it fails without the change with which it first showed. */
  origin: z.enum(['change', 'older']).optional(),
  /** An edit's run found that it had begun to fail on bytes on which it had passed. */
  hasTurnedRed: z.boolean().optional(),
  /** It only showed that a step was not finished. */
  isUnfinished: z.boolean().optional(),
});
export type SeenFailure = z.infer<typeof seenSchema>;

const listSchema = z.object({
  failing: z.array(seenSchema),
  /** The keys of the failures at the last stop or `check`, of which the person knows. Absent before the first. */
  told: z.array(z.string()).optional(),
});
export type RedList = z.infer<typeof listSchema>;

export function readRedList({ store }: Workspace, suite: Found): RedList | undefined {
  return store.within('red').read(digest(suiteKey(suite)), listSchema);
}

export function writeRedList({ store }: Workspace, suite: Found, list: RedList): void {
  store.within('red').update(digest(suiteKey(suite)), list);
}

/** For when the person has heard how the whole suite went. */
export function noteRedListTold(workspace: Workspace, suite: Found): void {
  const { failing = [] } = readRedList(workspace, suite) ?? {};
  writeRedList(workspace, suite, { failing, told: failing.map(({ key }) => key) });
}

/** Of every suite in the workspace. */
export function knownFailures({ store }: Workspace): SeenFailure[] {
  const lists = store.within('red');
  return lists.list().flatMap((name) => lists.read(name, listSchema)?.failing ?? []);
}

/** Whether a change caused it, and no work that ended before `since` had left it. */
export function isOfWork({ origin, oldAt = Number.POSITIVE_INFINITY }: SeenFailure, since: number): boolean {
  return origin === 'change' && oldAt > since;
}

/** After a change was taken back without a run, the failures that came with it are no longer known. */
export function forgetFailures({ store }: Workspace, keys: readonly string[]): void {
  const lists = store.within('red');
  for (const name of lists.list()) {
    const list = lists.read(name, listSchema);
    if (list) lists.update(name, { ...list, failing: list.failing.filter(({ key }) => !keys.includes(key)) });
  }
}
