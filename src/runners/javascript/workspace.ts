import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseDocument } from 'yaml';
import { z } from 'zod';
import { isOnPath } from '../../system/files.ts';
import { ancestors } from '../../system/paths.ts';
import type { ProjectView } from '../runner.ts';
import { memberFolders } from '../shared/members.ts';
import { emptyPackage, type Package, readPackage } from './manifest.ts';

/** A package on its own is a workspace with no members. */
export interface Workspace {
  root: Package;
  members: Package[];
  manager: Manager;
}

export type Manager = 'npm' | 'pnpm' | 'yarn' | 'bun';

const pnpmWorkspace = z.object({ packages: z.array(z.string()) });
const LOCK_FILES: [string, Manager][] = [
  ['pnpm-lock.yaml', 'pnpm'],
  ['pnpm-workspace.yaml', 'pnpm'],
  ['yarn.lock', 'yarn'],
  ['bun.lock', 'bun'],
  ['bun.lockb', 'bun'],
];

export function findWorkspace(own: Package, view: ProjectView): Workspace {
  for (const dir of ancestors(own.dir, view.top)) {
    const root = readPackage(dir, view.read) ?? emptyPackage(dir);
    const globs = [...root.workspaces, ...pnpmGlobs(view.read(join(dir, 'pnpm-workspace.yaml')))];
    if (globs.length === 0) continue;
    const folders = foldersOf(dir, globs);
    if (dir !== own.dir && !folders.includes(own.dir)) continue;
    const members = folders.flatMap((folder) => readPackage(folder, view.read) ?? []);
    return { root, members, manager: managerOf(root, view) };
  }
  return { root: own, members: [], manager: managerOf(own, view) };
}

/** The members that a change in `changed` can affect, nearest first. */
export function dependents(changed: Package, { root, members }: Workspace): Package[] {
  if (changed.dir === root.dir) return members;
  const affected = new Map([[changed.dir, changed]]);
  for (const { name } of affected.values()) {
    for (const member of members) if (name && member.dependencies.includes(name)) affected.set(member.dir, member);
  }
  return [...affected.values()];
}

function foldersOf(root: string, globs: readonly string[]): string[] {
  const clean = (glob: string): string => glob.replace(/^!?(\.\/)?/, '').replace(/\/$/, '') || '.';
  const ignore = globs.filter((glob) => glob.startsWith('!')).map(clean);
  return memberFolders(root, globs.filter((glob) => !glob.startsWith('!')).map(clean), ignore);
}

/** Reads what it can of a file with a syntax error, so that pnpm gets to report that. */
function pnpmGlobs(yaml: string | undefined): string[] {
  return (yaml && pnpmWorkspace.safeParse(parseDocument(yaml).toJS()).data?.packages) || [];
}

function managerOf({ dir, packageManager }: Package, { env }: ProjectView): Manager {
  const declared = (['npm', 'pnpm', 'yarn', 'bun'] as const).find((name) => packageManager?.startsWith(`${name}@`));
  const manager = declared ?? LOCK_FILES.find(([name]) => existsSync(join(dir, name)))?.[1] ?? 'npm';
  // What bun has installed, npm can run.
  return manager === 'bun' && !isOnPath('bun', env) ? 'npm' : manager;
}
