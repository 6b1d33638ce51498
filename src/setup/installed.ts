// What is on this machine and in this project.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DEPENDENCY, type Harness, type Scope, type Splice } from '../harnesses/harness.ts';
import { HARNESSES } from '../harnesses/list.ts';
import type { Context } from '../sessions/context.ts';
import { isOnPath } from '../system/files.ts';
import { Rejection } from '../system/rejection.ts';
import { homeFolder } from '../system/state-folder.ts';
import { findWorkspaceRoot, locate } from '../workspace/root.ts';
import { stateOf } from './file-edits.ts';

/** The harnesses that `--harness` names, or all. */
export function namedHarnesses(names: string | undefined): readonly Harness[] {
  if (names === undefined) return HARNESSES;
  return [...new Set(names.split(','))].map((name) => {
    const harness = HARNESSES.find((known) => known.name === name);
    if (!harness) throw new Rejection(`there is no harness ${JSON.stringify(name)}. Known: ${harnessNames()}.`);
    return harness;
  });
}

export function harnessNames(): string {
  return HARNESSES.map(({ name }) => name).join(', ');
}

export function isInstalled(context: Context, harness: Harness): boolean {
  const folders = [harness.userFolder(context.env), join(context.here.root, harness.projectFolder)];
  return folders.some(existsSync) || isOnPath(harness.program, context.env);
}

/** In the home folder, a project's settings would be the user's own. */
export function isInProject({ cwd, env, here }: Context): boolean {
  return findWorkspaceRoot(cwd) !== undefined && here.root !== locate(homeFolder(env));
}

export function requireProject(context: Context, otherwise = ''): void {
  if (isInProject(context)) return;
  throw new Rejection(`${context.cwd} is not in a project: no repository or manifest is at or above it.${otherwise}`);
}

export function spliceOf({ env, here }: Context, harness: Harness, scope: Scope): Splice {
  return harness.splice(scope, scope === 'user' ? harness.userFolder(env) : join(here.root, harness.projectFolder));
}

/** Wiring that a team has committed stays shared, even before this copy has its dependencies. */
export function projectScope(context: Context, harness: Harness): 'personal' | 'shared' {
  return hasDependency(context) || stateOf(spliceOf(context, harness, 'shared')) === 'current' ? 'shared' : 'personal';
}

export function hasDependency({ here }: Context): boolean {
  return existsSync(join(here.root, DEPENDENCY, 'package.json'));
}

/** The project's other place for wiring than `scope`'s, if the harness has two. */
export function rivalSplices(context: Context, harness: Harness, scope: 'personal' | 'shared'): Splice[] {
  const rival = spliceOf(context, harness, scope === 'shared' ? 'personal' : 'shared');
  return rival.path === spliceOf(context, harness, scope).path ? [] : [rival];
}

/** Whether the harness calls keepgreen in every project. */
export function isWiredForUser(context: Context, harness: Harness): boolean {
  return isPlugin(context, harness) || stateOf(spliceOf(context, harness, 'user')) !== 'absent';
}

export function isWiredInProject(context: Context, harness: Harness): boolean {
  const scopes = isInProject(context) ? (['personal', 'shared'] as const) : [];
  return scopes.some((scope) => stateOf(spliceOf(context, harness, scope)) !== 'absent');
}

/** What the user must change in the harness's settings before it calls keepgreen. */
export function hindrancesOf(context: Context, harness: Harness): string[] {
  const scopes: Scope[] = isInProject(context) ? ['user', 'personal', 'shared'] : ['user'];
  return scopes
    .map((scope) => spliceOf(context, harness, scope))
    .flatMap((splice) => harness.hindrance?.(splice.path, { holdsWiring: stateOf(splice) !== 'absent' }) ?? []);
}

export function isPlugin({ env }: Context, harness: Harness): boolean {
  return harness.hasPlugin?.(harness.userFolder(env)) ?? false;
}
