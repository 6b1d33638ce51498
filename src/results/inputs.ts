// What a run can read beside the tree: installed packages, and the files that git ignores.

import { randomUUID } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { namesOf, RUNNERS } from '../runners/list.ts';
import { digest } from '../system/digest.ts';
import { attempt } from '../system/errors.ts';
import { entriesOf, readText } from '../system/files.ts';
import { ancestors } from '../system/paths.ts';
import { statOf } from '../workspace/entry.ts';
import { namesIn } from '../workspace/snapshots/plain-walk.ts';
import type { Workspace } from '../workspace/workspace.ts';

const MAX_IGNORED_PATHS = 5000;
const MAX_READ_BYTES = 256 * 1024;
const NO_INPUT = new Set(['.git', ...namesOf('generatedFolders'), ...namesOf('dependencyFolders')]);
/** A folder that holds one of these is a tool's cache, or another repository. */
const MARKERS = new Set(['.git', 'CACHEDIR.TAG', ...namesOf('generatedMarkers')]);

/** A digest of the packages that are installed for the project in `dir`. */
export function installsOf(dir: string, top: string): string {
  const paths = ancestors(dir, top).flatMap((folder) =>
    RUNNERS.flatMap((runner) => runner.installLists?.(folder) ?? []),
  );
  const namesAt = (path: string): string[] =>
    entriesOf(path).flatMap(({ name }) => (/^(\.|__)/.test(name) ? [] : name));
  return digest(paths.map((path) => readText(path) || namesAt(path).sort().join()).join('\0'));
}

/** The ignored files of the last snapshot, less packages and caches. Past a limit, only the outer ones. */
export function listIgnoredFiles({ tree }: Workspace): { files: string[]; isComplete: boolean } {
  const paths = new Set(tree.ignoredPaths());
  const files: string[] = [];
  for (const path of paths) {
    if (NO_INPUT.has(basename(path))) continue;
    const isFolder = attempt(() => statOf(path))?.isDirectory();
    const names = isFolder && paths.size <= MAX_IGNORED_PATHS ? namesIn(path) : [];
    if (!isFolder) files.push(path);
    else if (!names.some((name) => MARKERS.has(name)))
      for (const name of names.slice(0, MAX_IGNORED_PATHS)) paths.add(join(path, name));
  }
  return { files, isComplete: paths.size <= MAX_IGNORED_PATHS };
}

/** A digest of those that `matter`. Where there are too many to tell, it is never the same twice. */
export function ignoredInputsOf(workspace: Workspace, matters = (_path: string): boolean => true): string {
  const { files, isComplete } = listIgnoredFiles(workspace);
  return isComplete ? digestOfFiles(workspace, files.filter(matters)) : randomUUID();
}

export function digestOfFiles({ root }: Workspace, files: readonly string[]): string {
  const versionOf = (path: string): string => {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_READ_BYTES
      ? digest(readFileSync(path))
      : `${stats.size} ${stats.mtimeMs}`;
  };
  const lines = files.map((path) => `${relative(root, path)} ${attempt(() => versionOf(path))}`);
  return digest(lines.sort().join('\0'));
}
