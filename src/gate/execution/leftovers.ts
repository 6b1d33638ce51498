// A background run is killed when it is in the way, and then cannot remove the files that its tool needed in the project.

import { rmSync } from 'node:fs';
import { z } from 'zod';
import type { Workspace } from '../../workspace/workspace.ts';

const NAME = 'leftover.json';

/** Notes that `path` is ours, until the function that it returns is called. */
export function noteLeftover({ store }: Workspace, path: string): () => void {
  store.write(NAME, path);
  return () => store.remove(NAME);
}

export function removeLeftovers({ store }: Workspace): void {
  const path = store.read(NAME, z.string());
  if (path === undefined) return;
  rmSync(path, { force: true });
  store.remove(NAME);
}
