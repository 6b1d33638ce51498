// What is on this machine and in this project.

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { DEPENDENCY, type Scope, type Splice, type Wiring } from '../harnesses/harness.ts';
import { homeFolder } from '../harnesses/shared/home.ts';
import { WIRINGS } from '../harnesses/wirings.ts';
import type { Context } from '../sessions/context.ts';
import { Rejection } from '../system/rejection.ts';
import { findWorkspaceRoot, locate } from '../workspace/root.ts';
import { stateOf } from './file-edits.ts';

/** The harnesses that `--harness` names, or all. */
export function namedWirings(names: string | undefined): readonly Wiring[] {
  if (names === undefined) return WIRINGS;
  return [...new Set(names.split(','))].map((name) => {
    const wiring = WIRINGS.find((known) => known.name === name);
    if (!wiring) throw new Rejection(`there is no harness ${JSON.stringify(name)}. Known: ${harnessNames()}.`);
    return wiring;
  });
}

export function harnessNames(): string {
  return WIRINGS.map(({ name }) => name).join(', ');
}

export function isInstalled(context: Context, wiring: Wiring): boolean {
  const folders = [wiring.userFolder(context.env), join(context.here.root, wiring.projectFolder)];
  return folders.some(existsSync) || isOnPath(context, wiring.program);
}

export function isOnPath({ env }: Context, program: string): boolean {
  const dirs = (env.PATH ?? '').split(delimiter).filter(Boolean);
  return dirs.some((dir) => ['', '.cmd', '.exe'].some((ending) => existsSync(join(dir, program + ending))));
}

/** In the home folder, a project's settings would be the user's own. */
export function isInProject({ cwd, env, here }: Context): boolean {
  return findWorkspaceRoot(cwd) !== undefined && here.root !== locate(homeFolder(env));
}

export function requireProject(context: Context, otherwise = ''): void {
  if (isInProject(context)) return;
  throw new Rejection(`${context.cwd} is not in a project: no repository or manifest is at or above it.${otherwise}`);
}

export function spliceOf({ env, here }: Context, wiring: Wiring, scope: Scope): Splice {
  return wiring.splice(scope, scope === 'user' ? wiring.userFolder(env) : join(here.root, wiring.projectFolder));
}

/** Wiring that a team has committed stays shared, even before this copy has its dependencies. */
export function projectScope(context: Context, wiring: Wiring): 'personal' | 'shared' {
  return hasDependency(context) || stateOf(spliceOf(context, wiring, 'shared')) === 'current' ? 'shared' : 'personal';
}

export function hasDependency({ here }: Context): boolean {
  return existsSync(join(here.root, DEPENDENCY, 'package.json'));
}

/** The project's other place for wiring than `scope`'s, if the harness has two. */
export function rivalSplices(context: Context, wiring: Wiring, scope: 'personal' | 'shared'): Splice[] {
  const rival = spliceOf(context, wiring, scope === 'shared' ? 'personal' : 'shared');
  return rival.path === spliceOf(context, wiring, scope).path ? [] : [rival];
}

/** Whether the harness calls keepgreen in every project. */
export function isWiredForUser(context: Context, wiring: Wiring): boolean {
  return wiring.hasPlugin(wiring.userFolder(context.env)) || stateOf(spliceOf(context, wiring, 'user')) !== 'absent';
}

export function isWiredInProject(context: Context, wiring: Wiring): boolean {
  const scopes = isInProject(context) ? (['personal', 'shared'] as const) : [];
  return scopes.some((scope) => stateOf(spliceOf(context, wiring, scope)) !== 'absent');
}

/** What the user must change in the harness's settings before it calls keepgreen. */
export function hindrancesOf(context: Context, wiring: Wiring): string[] {
  const scopes: Scope[] = isInProject(context) ? ['user', 'personal', 'shared'] : ['user'];
  return scopes
    .map((scope) => spliceOf(context, wiring, scope))
    .flatMap((splice) => wiring.hindrance?.(splice.path, { holdsWiring: stateOf(splice) !== 'absent' }) ?? []);
}
