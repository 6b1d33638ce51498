import { type Dirent, existsSync, readdirSync, readFileSync, type Stats, statSync, utimesSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { attempt, ifPresent } from './errors.ts';
import type { Environment } from './process.ts';

/** The clock that dates files lags ours by up to this. */
export const CLOCK_TICK_MS = 10;

/** Follows links. One that leads nowhere, or back to itself, is absent. */
export function statIfPresent(path: string): Stats | undefined {
  return ifPresent(() => statSync(path, { throwIfNoEntry: false }));
}

/** For a file that is often absent: asking first is many times cheaper than the error. */
export function readIfPresent(path: string): Buffer | undefined {
  const stats = statIfPresent(path);
  const bytes = stats && ifPresent(() => readFileSync(path));
  // An access time of 0 waits to show whether a test reads the file. Our own reading must not pass for that.
  if (bytes && stats.atimeMs === 0) attempt(() => utimesSync(path, 0, stats.mtimeMs / 1000));
  return bytes;
}

/** None for a folder that is absent or cannot be read. */
export function entriesOf(dir: string): Dirent[] {
  return attempt(() => readdirSync(dir, { withFileTypes: true })) ?? [];
}

/** Empty for a file that is absent or cannot be read. */
export function readText(path: string): string {
  return attempt(() => readIfPresent(path)?.toString()) ?? '';
}

/** 0 for a file that is absent. */
export function modifiedAt(path: string): number {
  return statIfPresent(path)?.mtimeMs ?? 0;
}

export function isOnPath(program: string, env: Environment): boolean {
  const dirs = (env.PATH ?? '').split(delimiter).filter(Boolean);
  return dirs.some((dir) => ['', '.cmd', '.exe'].some((ending) => existsSync(join(dir, program + ending))));
}
