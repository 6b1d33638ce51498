// A walk that reads no file's content, for trees that may be too large to keep a copy of.

import type { Stats } from 'node:fs';
import { relative, sep } from 'node:path';
import { ifAllowed } from '../../system/errors.ts';
import { readIfPresent } from '../../system/files.ts';
import { statOf } from '../entry.ts';
import { listNames } from '../native-path.ts';
import type { IgnoreRules } from './ignore-rules.ts';

/** The files and links below `dir` that are not ignored. */
export function* walkFiles(dir: string, inherited: IgnoreRules): Generator<{ path: string; stats: Stats }> {
  const names = namesIn(dir);
  const rules = rulesIn(dir, names, inherited);
  for (const name of names) {
    const path = `${dir}${sep}${name}`;
    const stats = statIfAllowed(path);
    if (!stats || rules.reasonToIgnore(path, stats.isDirectory())) continue;
    if (stats.isDirectory()) yield* walkFiles(path, rules);
    else yield { path, stats };
  }
}

/** Whether a walk from `dir` would pass over the file at `path`, or over a folder above it. */
export function isIgnored(dir: string, inherited: IgnoreRules, path: string): boolean {
  const next = `${dir}${sep}${relative(dir, path).split(sep)[0]}`;
  const rules = rulesIn(dir, ['.gitignore'], inherited);
  const isFolder = relative(next, path) !== '';
  return rules.reasonToIgnore(next, isFolder) !== undefined || (isFolder && isIgnored(next, rules, path));
}

export function rulesIn(dir: string, names: readonly string[], inherited: IgnoreRules): IgnoreRules {
  const own = names.includes('.gitignore') ? ifAllowed(() => readIfPresent(`${dir}${sep}.gitignore`)) : '';
  return inherited.with(dir, String(own ?? ''));
}

/** None for a folder that is gone or may not be read: one such folder must not hide the rest. */
export function namesIn(dir: string): string[] {
  return ifAllowed(() => listNames(dir)) ?? [];
}

export function statIfAllowed(path: string): Stats | undefined {
  return ifAllowed(() => statOf(path));
}

export function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino}:${size}:${mtimeMs}:${ctimeMs}`;
}
