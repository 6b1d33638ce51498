import { basename } from 'node:path';
import type { Doubt } from '../../model/findings.ts';
import { namesOf } from '../../runners/list.ts';
import { type Hold, touchesFolder } from '../../sessions/session.ts';
import type { FileChange } from '../../workspace/entry.ts';

const LOCK_FILES = namesOf('lockFiles');

/** Why restoring these files would not be safe, as far as is known before any test runs. */
export function doubtAbout(
  files: readonly FileChange[],
  workspaces: readonly { root: string }[],
  othersHolds: readonly Hold[],
): Doubt | undefined {
  const isHere = (hold: Hold): boolean => workspaces.some(({ root }) => touchesFolder(hold, root));
  if (files.some(({ before, after }) => before.kind === 'uncopied' || after.kind === 'uncopied')) return 'uncopied';
  if (files.some(({ isMovedIn }) => isMovedIn)) return 'moved-in';
  // The packages that were installed with it would not come back.
  if (files.some(changesPackages)) return 'lock-file';
  if (othersHolds.some((hold) => hold.colour === 'red' && isHere(hold))) return 'other-hold';
  return undefined;
}

export function changesPackages({ path }: FileChange): boolean {
  return LOCK_FILES.has(basename(path));
}
