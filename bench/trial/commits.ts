// Finds good work in a repository's history.

import type { Checkout, FileChange } from './checkout.ts';
import type { Rig } from './episode.ts';
import { isSource } from './sources.ts';
import { worsened } from './truth.ts';

/** Before and after: a regular file that is added, removed, or edited with its mode kept. */
const PLAIN_MODES = /^(000000 100644|100\d+ 000000|(100\d+) \2)$/;
const MAX_FILES = 8;
const SHORTEST_HASH = 7;
/** Far enough back, today's dependencies no longer fit, and nothing is green. */
const MAX_RED_IN_A_ROW = 12;

export interface Commit {
  id: string;
  parent: string;
  changes: FileChange[];
}

/** Newest first: commits that change source code, with no failure before or after them that the head does not have. */
export async function* goodCommits({ gated, reference, head }: Rig, only?: string): AsyncGenerator<Commit> {
  const baseline = await reference.of(head);
  let redInARow = 0;
  for (const line of gated.git(['rev-list', '--parents', '--no-merges', head]).trim().split('\n')) {
    const [id = '', parent] = line.split(' ');
    if (only !== undefined && !(only.length >= SHORTEST_HASH && id.startsWith(only))) continue;
    const changes = parent && changesOf(gated, parent, id);
    if (!changes) continue;
    const before = await reference.of(parent);
    const after = worsened(baseline, before) ? undefined : await reference.of(parent, changes);
    if (after && !worsened(before, after)) {
      redInARow = 0;
      yield { id, parent, changes };
    } else if (++redInARow === MAX_RED_IN_A_ROW) {
      return;
    }
  }
}

/** Nothing for a commit that an edit tool could not send: one with binary files, links or modes. */
export function changesOf(checkout: Checkout, parent: string, id: string): FileChange[] | undefined {
  const raw = checkout.git(['diff', '--raw', '-z', '--no-renames', parent, id]);
  const entries = [...raw.matchAll(/:(\d+) (\d+) [^\0]+\0([^\0]+)\0/g)].map(([, from, to, path = '']) => ({
    path,
    isRemoved: to === '000000',
    isPlain: PLAIN_MODES.test(`${from} ${to}`),
  }));
  const isSuitable = entries.every(({ isPlain }) => isPlain) && entries.some(({ path }) => isSource(path));
  if (!isSuitable || entries.length > MAX_FILES) return undefined;
  const changes = entries.map(({ path, isRemoved }) => ({
    path,
    content: isRemoved ? null : checkout.git(['cat-file', 'blob', `${id}:${path}`]),
  }));
  return changes.some(({ content }) => content && /[\0\uFFFD]/.test(content)) ? undefined : changes;
}
