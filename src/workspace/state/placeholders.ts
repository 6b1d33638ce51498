// On Linux a sandbox can protect only a path that exists. While it runs, an empty folder stands for a missing one.
// Git sees no empty folder, and snapshots pass over these.

import { randomUUID } from 'node:crypto';
import { chmodSync, lstatSync, mkdirSync, rmdirSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { onExit } from 'signal-exit';
import { z } from 'zod';
import { attempt } from '../../system/errors.ts';
import { isAlive } from '../../system/process-tree.ts';
import { withBriefLock } from './file-lock.ts';
import type { Store } from './store.ts';

/** No folder of a person's has this mode. */
const MODE = 0o1500;

export function isPlaceholder(stats: Stats): boolean {
  return (stats.mode & 0o7777) === MODE && stats.isDirectory();
}

/** Gives `use` the placeholders that `paths` needed. Each stays for as long as any run holds it. */
export async function withPlaceholders<T>(
  home: Store,
  paths: readonly string[],
  use: (placeholders: string[]) => Promise<T>,
): Promise<T> {
  const store = home.within('placeholders');
  const holders = store.within('holders');
  const holder = `${process.pid}-${randomUUID()}`;
  let held: string[] = [];
  withBriefLock(store, () => {
    const needed = [...new Set(paths.flatMap((path) => placeFor(path) ?? []))];
    holders.write(holder, needed);
    held = needed.filter(makePlaceholder);
  });
  const release = (): void => withBriefLock(store, () => letGo(holders, holder));
  const forget = onExit(release, { alwaysLast: true });
  try {
    return await use(held);
  } finally {
    forget();
    release();
  }
}

/** The first part of `path` that is missing. Undefined if all of it is there. */
function placeFor(path: string): string | undefined {
  const stats = attempt(() => lstatSync(path));
  if (stats) return isPlaceholder(stats) ? path : undefined;
  return placeFor(dirname(path)) ?? path;
}

/** Where we cannot make one, a run cannot make the path either. */
function makePlaceholder(path: string): boolean {
  attempt(() => {
    mkdirSync(path);
    chmodSync(path, MODE);
  });
  return !!attempt(() => isPlaceholder(lstatSync(path)));
}

/** Also for the holders that have died. */
function letGo(holders: Store, own: string): void {
  const isGone = (holder: string): boolean => holder === own || !isAlive(Number.parseInt(holder, 10));
  const pathsOf = (holder: string): string[] => holders.read(holder, z.array(z.string())) ?? [];
  const all = holders.list();
  const needed = new Set(all.filter((holder) => !isGone(holder)).flatMap(pathsOf));
  for (const holder of all.filter(isGone)) {
    for (const path of pathsOf(holder))
      if (!needed.has(path)) attempt(() => isPlaceholder(lstatSync(path)) && rmdirSync(path));
    holders.remove(holder);
  }
}
