// Which diagnostics the agent has heard of, and whether those in its inbox are still true.

import { wordingOf } from '../../checks/changes/comparison.ts';
import { type CheckFindings, type Introduced, typesFirst } from '../../model/checks.ts';
import { installsOf } from '../../results/inputs.ts';
import { isProse } from '../../runners/shared/prose.ts';
import type { Context } from '../../sessions/context.ts';
import type { NewsOf } from '../../sessions/inbox.ts';
import { trySnapshot } from '../../sessions/snapshots.ts';
import { digest } from '../../system/digest.ts';
import { changesBetween } from '../../workspace/snapshots/snapshot.ts';
import { openWorkspace } from '../../workspace/workspace.ts';

/** What the agent has not been told yet. */
export async function takeDiagnostics(context: Context): Promise<CheckFindings> {
  const { session } = context;
  const findings: CheckFindings = { introduced: [], obstacles: [] };
  for (const news of session.inbox.take('diagnostics').sort((a, b) => typesFirst(a.introduced[0], b.introduced[0]))) {
    findings.obstacles.push(...news.obstacles.filter(({ kind, tool }) => session.isFirstMention(kind + tool)));
    if (!news.snapshot) continue;
    const known = new Set(Object.values(session.read().toldDiagnostics).flat());
    const keys = keysOf(news.introduced);
    const untold = news.introduced.filter((_, index) => !known.has(keys[index] ?? ''));
    if (untold.length > 0 && !(await isStillTrue(context, news))) continue;
    findings.introduced.push(...untold);
    markTold(context, news.check, news.introduced);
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

/** Notes that the agent has heard of these, and of no others of this check. */
export function markTold({ session }: Context, check: string, introduced: readonly Introduced[]): void {
  const keys = keysOf(introduced);
  if (keys.join() !== (session.read().toldDiagnostics[check] ?? []).join())
    session.update(({ toldDiagnostics }) => ({ toldDiagnostics: { ...toldDiagnostics, [check]: keys } }));
}

async function isStillTrue(context: Context, news: NewsOf<'diagnostics'>): Promise<boolean> {
  const { root, dir } = news;
  if (news.installs !== installsOf(dir, root)) return false;
  const now = await trySnapshot(context, openWorkspace(context.home, root));
  const harmless = new Set(news.harmless);
  return !!changesBetween(context.blobs, root, news.snapshot, now)?.every(
    ({ path, before }) => harmless.has(path) || (before.kind === 'absent' && isProse(path)),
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
