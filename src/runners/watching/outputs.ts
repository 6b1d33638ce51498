// The files that a command's earlier steps write, and whether its tests read them.

import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { digest } from '../../system/digest.ts';
import { attempt } from '../../system/errors.ts';
import { CLOCK_TICK_MS, entriesOf } from '../../system/files.ts';
import { cargo } from '../cargo/ecosystem.ts';
import { javascript } from '../javascript/ecosystem.ts';
import { python } from '../python/ecosystem.ts';
import type { ProjectView } from '../runner.ts';
import { showsReads, watchReads } from '../shared/access-times.ts';

export interface Written {
  path: string;
  at: number;
}

const ECOSYSTEMS = [cargo, javascript, python];
/** A step that writes only there counts as one that prepares something unseen. */
const UNSEARCHED = new Set(['.git', ...ECOSYSTEMS.flatMap(({ generatedFolders = [] }) => generatedFolders)]);
const MARKERS = new Set(ECOSYSTEMS.flatMap(({ generatedMarkers = [] }) => generatedMarkers));

/** The function that it returns gives the files below `dir` that have been written since. */
export async function watchWrites(dir: string): Promise<() => Written[]> {
  const since = Date.now();
  // A file that is written at once could be dated before `since`.
  await delay(2 * CLOCK_TICK_MS);
  return () => writtenSince(dir, since);
}

/** By the change time, which a copy that keeps its dates does not hide. A log shows nothing of what a step is for. */
function writtenSince(dir: string, since: number): Written[] {
  const entries = entriesOf(dir);
  if (entries.some(({ name }) => MARKERS.has(name))) return [];
  return entries.flatMap((entry) => {
    const path = join(dir, entry.name);
    if (entry.isDirectory()) return UNSEARCHED.has(entry.name) ? [] : writtenSince(path, since);
    const at = entry.isFile() && !path.endsWith('.log') ? (attempt(() => lstatSync(path).ctimeMs) ?? 0) : 0;
    return at > since ? { path, at } : [];
  });
}

/** Call it before a run. Where the file system keeps no access times, they count as read. */
export function watchOutputs(outputs: readonly string[]): () => boolean {
  const present = outputs.filter((path) => existsSync(path));
  const isBlind = present.slice(0, 1).some((path) => !showsReads(path));
  const readSince = watchReads(present);
  return () => isBlind || readSince().length > 0;
}

/** It stays the same while neither a source nor an output is written. Watching for reads leaves these figures alone. */
export function stateOf(view: ProjectView, outputs: readonly string[]): string {
  if (outputs.length === 0) return '';
  const versions = [...view.files(view.top).map(({ path }) => path), ...outputs].map((path) => {
    const stats = attempt(() => lstatSync(path));
    return `${path} ${stats?.ino} ${stats?.size} ${stats?.mtimeMs.toFixed()}`;
  });
  return digest(versions.join('\n'));
}
