// Loaded by the thin client too, so it imports nothing heavy.

import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { namesOf } from '../runners/list.ts';
import { ifPresent } from '../system/errors.ts';
import { ancestors } from '../system/paths.ts';
import { spellingOnDisk } from './spelling.ts';

export const MANIFESTS: readonly string[] = [...namesOf('manifests')];

/**
 * The folder that is locked and watched as one: the repository that holds `dir` or, without git, the outermost folder
 * with a manifest. Never the home folder, whose dotfiles repository or stray package.json is no project.
 */
export function findWorkspaceRoot(dir: string): string | undefined {
  const shared = [homedir(), tmpdir()];
  const above = ancestors(dir).filter((folder) => !shared.includes(folder) && folder !== dirname(folder));
  const holds = (folder: string, name: string): boolean => existsSync(join(folder, name));
  return (
    above.find((folder) => holds(folder, '.git')) ??
    above.findLast((folder) => MANIFESTS.some((name) => holds(folder, name)))
  );
}

/** The real path of a file that need not exist yet. A link that points nowhere leads to where it points. */
export function locate(path: string, { followLink = true } = {}): string {
  const real = followLink ? ifPresent(() => realpathSync.native(path)) : undefined;
  if (real) return spellingOnDisk(real);
  if (path === dirname(path)) return path;
  const inRealFolder = spellingOnDisk(join(locate(dirname(path)), basename(path)));
  // Another call may have made a plain file or folder here just now.
  const isLink = followLink && ifPresent(() => lstatSync(inRealFolder))?.isSymbolicLink();
  const target = isLink ? ifPresent(() => readlinkSync(inRealFolder)) : undefined;
  return target ? locate(resolve(dirname(inRealFolder), target), { followLink: false }) : inRealFolder;
}
