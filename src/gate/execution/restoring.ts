import type { Doubt } from '../../model/findings.ts';
import type { Context } from '../../sessions/context.ts';
import { type FileChange, reverse } from '../../workspace/entry.ts';
import type { Store } from '../../workspace/state/store.ts';
import { rejoinLinks } from '../../workspace/writing/hard-links.ts';
import type { Journal } from '../../workspace/writing/journal.ts';

/** Reverts a change. If that cannot be done, the change is still whole on disk, and the result says why. */
export function restoreOldBytes(
  { blobs }: Context,
  journal: Journal,
  files: FileChange[],
  linkBackups: readonly Store[],
): Doubt | undefined {
  const doubt = journal.restore(files);
  if (!doubt) for (const backups of linkBackups) rejoinLinks(backups, blobs, reverse(files));
  return doubt;
}
