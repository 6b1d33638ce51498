// Folders that last for one run. They may hold a copy of the project with its secrets, so each names its process.

import { randomUUID } from 'node:crypto';
import { chmodSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { digest } from '../../system/digest.ts';
import { attempt } from '../../system/errors.ts';
import { entriesOf } from '../../system/files.ts';
import { isAlive } from '../../system/process-tree.ts';
import type { Store } from './store.ts';

const OWNER = /^([\da-f]{8})-(\d+)\./;

/** Gives `use` the place for a folder, which is removed afterwards. */
export function withScratch<T>(home: Store, use: (scratch: Store) => Promise<T>): Promise<T> {
  return thenRemove(home.within('scratch', ownName()), use);
}

/** The same for the copy that checks run in. It is always at the same path, by which tools key their caches. */
export function withChecksCopy<T>(workspaceStore: Store, use: (folder: Store) => Promise<T>): Promise<T> {
  const folder = checksCopyOf(workspaceStore);
  folder.removeAll();
  folder.writeBytes(ownName(), '');
  return thenRemove(folder, use);
}

/** Removes the folders of processes that were killed. */
export function removeAbandonedFolders(home: Store): void {
  const scratch = home.within('scratch');
  for (const name of scratch.list().filter(isAbandoned)) scratch.remove(name);
  for (const copy of home.within('workspaces').children().map(checksCopyOf))
    if (copy.list().some(isAbandoned)) copy.removeAll();
}

async function thenRemove<T>(folder: Store, use: (folder: Store) => Promise<T>): Promise<T> {
  try {
    return await use(folder);
  } finally {
    attempt(() => removeWhatRunsLeft(folder));
  }
}

/** A test may leave a folder that forbids removing its files. */
function removeWhatRunsLeft(folder: Store): void {
  try {
    folder.removeAll();
  } catch {
    makeWritable(folder.dir);
    folder.removeAll();
  }
}

function makeWritable(dir: string): void {
  chmodSync(dir, 0o700);
  for (const entry of entriesOf(dir)) if (entry.isDirectory()) makeWritable(join(dir, entry.name));
}

function checksCopyOf(workspaceStore: Store): Store {
  return workspaceStore.within('cache', 'checks', 'copy');
}

function ownName(): string {
  return `${thisHost()}-${process.pid}.${randomUUID()}`;
}

function isAbandoned(name: string): boolean {
  const [, host, pid] = OWNER.exec(name) ?? [];
  return host === thisHost() && !isAlive(Number(pid));
}

function thisHost(): string {
  return digest(hostname()).slice(0, 8);
}
