// A prepared clone is surveyed in place, where its installs and build caches work.

import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { git } from '../trial/shell.ts';
import type { Edit, Project } from './project.ts';

/** Throws unless the clone is as the survey needs it. */
export function requirePrepared(dir: string, { commit, harmless, fault, unloaded }: Project): void {
  if (!existsSync(join(dir, '.git'))) throw new Error(`${dir} is not a clone.`);
  const head = git(dir, 'rev-parse', 'HEAD');
  if (!head.startsWith(commit)) throw new Error(`Expected ${dir} at ${commit}, and it is at ${head.slice(0, 10)}.`);
  const [changed] = changedFiles(dir);
  if (changed) throw new Error(`${join(dir, changed)} has uncommitted changes.`);
  const settings = untrackedPaths(dir).find((path) => /(?:^|\/)keepgreen\.json$/.test(path));
  if (settings) throw new Error(`Expected no settings, and found ${join(dir, settings)}.`);
  for (const edit of [harmless, fault, unloaded]) textAfter(dir, edit);
}

/** Gives a function that puts the tracked files back, and removes every path that is new. */
export function noteState(dir: string): () => void {
  const known = new Set(untrackedPaths(dir));
  const exclude = resolve(dir, git(dir, 'rev-parse', '--git-path', 'info/exclude').trim());
  const excluded = existsSync(exclude) ? readFileSync(exclude) : undefined;
  return () => {
    const changed = changedFiles(dir);
    if (changed.length > 0) git(dir, '--literal-pathspecs', 'checkout', 'HEAD', '--', ...changed);
    for (const path of untrackedPaths(dir)) {
      if (!known.has(path)) rmSync(join(dir, path), { recursive: true, force: true, maxRetries: 5 });
    }
    if (excluded) writeFileSync(exclude, excluded);
    else rmSync(exclude, { force: true });
  };
}

export function textAfter(dir: string, { path, from, to }: Edit): string {
  const parts = readFileSync(join(dir, path), 'utf8').split(from);
  if (parts.length !== 2)
    throw new Error(`Expected "${from}" once in ${path}, and found it ${parts.length - 1} times.`);
  return parts.join(to);
}

function changedFiles(dir: string): string[] {
  return listed(dir, 'diff', '--name-only', '-z', 'HEAD');
}

/** Ignored ones too. A folder with no tracked file is one path. */
function untrackedPaths(dir: string): string[] {
  return listed(dir, 'ls-files', '-z', '--others', '--directory');
}

/** For a git command with `-z`. */
function listed(cwd: string, ...args: string[]): string[] {
  return git(cwd, ...args)
    .split('\0')
    .filter(Boolean);
}
