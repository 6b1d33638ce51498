// Keeps the last few versions of something in a folder. Each is named by its content, so none can be stale.

import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf, modifiedAt } from '../../system/files.ts';

/** Makes `dir`, and removes all but its newest `count` entries. */
export function keepNewest(dir: string, count: number): void {
  mkdirSync(dir, { recursive: true });
  const files = entriesOf(dir).map(({ name }) => ({ path: join(dir, name), at: modifiedAt(join(dir, name)) }));
  for (const { path } of files.sort((a, b) => b.at - a.at).slice(count)) rmSync(path, { recursive: true, force: true });
}
