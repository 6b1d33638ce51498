// What is on this machine and in this project.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  DEPENDENCY,
  type Harness,
  type Scope,
  type Splice,
  type Trust,
  type TrustQuestion,
} from '../harnesses/harness.ts';
import { HARNESSES } from '../harnesses/list.ts';
import type { Context } from '../sessions/context.ts';
import { lastCallsOf } from '../sessions/last-calls.ts';
import { isOnPath } from '../system/files.ts';
import { Rejection } from '../system/rejection.ts';
import { homeFolder } from '../system/state-folder.ts';
import { mainCheckoutOf } from '../workspace/git.ts';
import { findWorkspaceRoot, locate } from '../workspace/root.ts';
import { callsDependency, stateOf } from './file-edits.ts';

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
  const checkouts = [context.here.root, mainCheckoutOf(context.here.root) ?? []].flat();
  const folders = [harness.userFolder(context.env), ...checkouts.map((root) => join(root, harness.projectFolder))];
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

export function spliceOf(context: Context, harness: Harness, scope: Scope): Splice {
  return harness.splice(scope, folderOf(context, harness, scope));
}

export function splicesOf(context: Context, harness: Harness, scope: Scope): Splice[] {
  const further = harness.furtherSplices?.(scope, folderOf(context, harness, scope)) ?? [];
  return [spliceOf(context, harness, scope), ...further];
}

export function folderOf({ env, here }: Context, harness: Harness, scope: Scope): string {
  return scope === 'user' ? harness.userFolder(env) : join(here.root, harness.projectFolder);
}

/** Wiring that a team has committed stays shared, even before this copy has its dependencies. */
export function projectScope(context: Context, harness: Harness): 'personal' | 'shared' {
  if (hasDependency(context)) return 'shared';
  return callsDependency(spliceOf(context, harness, 'shared')) ? 'shared' : 'personal';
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

/** The file of the main checkout that wires this worktree, if one does. */
export function inheritedWiring({ here }: Context, harness: Harness): Splice | undefined {
  const main = harness.sharesWiringWithWorktrees ? mainCheckoutOf(here.root) : undefined;
  const splice = main === undefined ? main : harness.splice('personal', join(main, harness.projectFolder));
  return splice && stateOf(splice) !== 'absent' ? splice : undefined;
}

/** Its own, the main checkout's, or another harness's that it runs too. */
export function hasProjectWiring(context: Context, harness: Harness): boolean {
  const isWired = [harness, harness.alsoRunsWiringOf].some((one) => one && isWiredInProject(context, one));
  return isWired || inheritedWiring(context, harness) !== undefined;
}

/** What the user must change in the harness's settings before it calls keepgreen. */
export function hindrancesOf(context: Context, harness: Harness): string[] {
  const scopes: Scope[] = isInProject(context) ? ['user', 'personal', 'shared'] : ['user'];
  const inFiles = scopes
    .map((scope) => spliceOf(context, harness, scope))
    .flatMap((splice) => harness.hindrance?.(splice.path, { holdsWiring: stateOf(splice) !== 'absent' }) ?? []);
  const { trust, question } = trustNeededBy(context, harness) ?? {};
  return [...new Set(inFiles), ...(question && trust?.isLacking?.(question) ? [trust.advice] : [])];
}

/** What the user should know about a harness that is wired, though it may be no fault. */
export function cautionsOf(context: Context, harness: Harness): string[] {
  const { trust, question } = trustNeededBy(context, harness) ?? {};
  const mayLackTrust = trust && !trust.isLacking && !question?.hasCalled;
  return mayLackTrust ? [`it skips this project's hooks until you ${trust.advice}`] : [];
}

export function isPlugin({ env }: Context, harness: Harness): boolean {
  return harness.hasPlugin?.(harness.userFolder(env)) ?? false;
}

/** The user's own wiring is loaded in every project, trusted or not. */
function trustNeededBy(context: Context, harness: Harness): { trust: Trust; question: TrustQuestion } | undefined {
  const { env, here } = context;
  const { trust, name } = harness;
  if (!trust || !hasProjectWiring(context, harness) || isWiredForUser(context, harness)) return undefined;
  const hasCalled = lastCallsOf(context, name).here !== undefined;
  return { trust, question: { root: here.root, userFolder: harness.userFolder(env), env, hasCalled } };
}
