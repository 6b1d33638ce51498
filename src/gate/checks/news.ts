// What the checks found after an answer waits here for the agent's next call, and is told only if it is still true.

import { basename } from 'node:path';
import { z } from 'zod';
import { wordingOf } from '../../checks/changes/comparison.ts';
import { unrelatedFiles } from '../../checks/changes/related-files.ts';
import type { Check } from '../../checks/checker.ts';
import {
  type CheckFindings,
  checkObstacleSchema,
  type Introduced,
  introducedSchema,
  typesFirst,
} from '../../model/checks.ts';
import { isProse } from '../../runners/shared/prose.ts';
import type { Context } from '../../sessions/context.ts';
import { trySnapshot } from '../../sessions/snapshots.ts';
import { digest } from '../../system/digest.ts';
import { isFileChange, statOf } from '../../workspace/entry.ts';
import { compareSnapshots } from '../../workspace/snapshots/snapshot.ts';
import { openWorkspace } from '../../workspace/workspace.ts';
import type { Checked } from './findings.ts';
import { fileOf, isFirstMention, partOf } from './memory.ts';
import type { CheckPlan } from './plan.ts';
import { reads } from './selection.ts';
import { installStamp } from './tree-state.ts';

const newsSchema = z.object({
  root: z.string(),
  dir: z.string(),
  snapshot: z.string().optional(),
  installStamp: z.string(),
  /** The files whose change could mend none of it. */
  harmless: z.array(z.string()),
  introduced: z.array(introducedSchema),
  obstacles: z.array(checkObstacleSchema),
});
type News = z.infer<typeof newsSchema>;

export function leaveNews({ session }: Context, { view }: CheckPlan, check: Check, checked: Checked): void {
  const { introduced, obstacles, snapshot } = checked;
  const files = introduced.flatMap(({ file }) => file ?? []);
  const isPlaced = files.length > 0 && files.length === introduced.length;
  const unread = (path: string): boolean =>
    check.checker.kind === 'command' ? isProse(path) : !reads(check, path) && !basename(path).startsWith('.');
  const harmless = isPlaced
    ? [...view.files(view.top).flatMap(({ path }) => (unread(path) ? path : [])), ...unrelatedFiles(files, view)]
    : [];
  const news: News = {
    root: view.top,
    dir: check.dir,
    snapshot,
    installStamp: installStamp(check.dir, view.top),
    harmless: harmless.filter((path) => !files.includes(path)),
    introduced,
    obstacles: obstacles.filter(({ kind }) => kind === 'missing'),
  };
  partOf(session, 'news').write(fileOf(check), news);
}

export function hasNews({ session }: Context): boolean {
  return statOf(partOf(session, 'news').dir) !== undefined && partOf(session, 'news').list().length > 0;
}

/** What the agent has not been told yet. */
export async function takeNews(context: Context): Promise<CheckFindings> {
  const { session } = context;
  const [waiting, told] = [partOf(session, 'news'), partOf(session, 'told')];
  const findings: CheckFindings = { introduced: [], obstacles: [] };
  const all = waiting.list().flatMap((name) => {
    const news = waiting.read(name, newsSchema);
    waiting.remove(name);
    return news ? { name, news, first: news.introduced[0] } : [];
  });
  for (const { name, news } of all.sort((a, b) => typesFirst(a.first, b.first))) {
    findings.obstacles.push(...news.obstacles.filter(({ kind, tool }) => isFirstMention(session, kind + tool)));
    if (!news.snapshot) continue;
    const known = new Set(told.list().flatMap((other) => told.read(other, z.array(z.string())) ?? []));
    const keys = keysOf(news.introduced);
    const untold = news.introduced.filter((_, index) => !known.has(keys[index] ?? ''));
    if (untold.length > 0 && !(await isStillTrue(context, news))) continue;
    findings.introduced.push(...untold);
    told.write(name, keys);
  }
  return findings;
}

/** The checks of one project may overlap, and what two of them name is one diagnostic. */
export function withoutRepeats(lists: readonly (readonly Introduced[])[]): Introduced[] {
  const seen = new Set<string | undefined>();
  return lists.flatMap((list) => {
    const keys = keysOf(list);
    const unseen = list.filter((_, index) => !seen.has(keys[index]));
    for (const key of keys) seen.add(key);
    return unseen;
  });
}

/** Notes that the agent has heard of these in another way. */
export function markTold({ session }: Context, check: Check, introduced: readonly Introduced[]): void {
  partOf(session, 'told').write(fileOf(check), keysOf(introduced));
}

async function isStillTrue(context: Context, news: News): Promise<boolean> {
  const { root, dir } = news;
  if (news.installStamp !== installStamp(dir, root)) return false;
  const snapshot = await trySnapshot(context, openWorkspace(context.home, root));
  const harmless = new Set(news.harmless);
  const changes = snapshot && compareSnapshots(context.blobs, root, news.snapshot, snapshot).filter(isFileChange);
  return (
    !!changes && changes.every(({ path, before }) => harmless.has(path) || (before.kind === 'absent' && isProse(path)))
  );
}

/** A name for each, which survives moved lines. It has no code, since a linter may repeat the compiler under its own. */
function keysOf(introduced: readonly Introduced[]): string[] {
  const counts = new Map<string, number>();
  return introduced.map(({ tool, file, message }) => {
    const name = JSON.stringify(file ? [file, wordingOf({ message: message.replace(/\n.*/s, '') })] : [tool]);
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return digest(name + counts.get(name));
  });
}
