// What `init` and `uninstall` are going to do. Making a plan writes nothing.

import type { Harness } from '../harnesses/harness.ts';
import { HARNESSES } from '../harnesses/list.ts';
import type { Context } from '../sessions/context.ts';
import { Rejection } from '../system/rejection.ts';
import { isTrusted, setTrusted } from '../workspace/workspace.ts';
import { editsToAdd, editsToRemove, type FileEdit, makeEdit, rehearseEdit } from './file-edits.ts';
import { gitExclusion, isTracked } from './git-exclude.ts';
import {
  harnessNames,
  inheritedWiring,
  isInstalled,
  isPlugin,
  isWiredForUser,
  isWiredInProject,
  namedHarnesses,
  projectScope,
  requireProject,
  rivalSplices,
  spliceOf,
} from './installed.ts';

export interface SetupOptions {
  user: boolean;
  /** Names, with commas between. */
  names?: string;
}

export interface Plan {
  parts: Part[];
  trust?: 'grant' | 'revoke';
}

/** What a plan holds for one harness. */
export interface Part {
  harness: Harness;
  edits: FileEdit[];
  note?: string;
}

export async function planInit(context: Context, { user, names }: SetupOptions): Promise<Plan> {
  if (!user) requireProject(context, ' For every project, add --user.');
  const harnesses = namedHarnesses(names).filter((harness) => names !== undefined || isInstalled(context, harness));
  if (harnesses.length === 0) throw new Rejection(`no harness was found. Name one with --harness: ${harnessNames()}.`);
  const parts = await Promise.all(harnesses.map((harness) => (user ? wireUser : wireProject)(context, harness)));
  return rehearsed({ parts, trust: user || isTrusted(context.here) ? undefined : 'grant' });
}

export async function planUninstall(context: Context, { user, names }: SetupOptions): Promise<Plan> {
  if (!user) requireProject(context, ' For the per-user install, add --user.');
  const harnesses = namedHarnesses(names);
  const parts = await Promise.all(harnesses.map((harness) => (user ? unwireUser : unwireProject)(context, harness)));
  const isLast =
    !user && HARNESSES.every((harness) => harnesses.includes(harness) || !isWiredInProject(context, harness));
  return rehearsed({
    // In the opposite order to `init`, for the files that several harnesses share.
    parts: parts.filter(({ edits, note }) => edits.length > 0 || note).reverse(),
    trust: isLast && isTrusted(context.here) ? 'revoke' : undefined,
  });
}

export function changesAnything(plan: Plan): boolean {
  return editsOf(plan).length > 0 || plan.trust !== undefined;
}

export function carryOut(context: Context, plan: Plan): void {
  for (const edit of editsOf(plan)) makeEdit(context, edit);
  if (plan.trust) setTrusted(context.here, plan.trust === 'grant');
}

function wireUser(context: Context, harness: Harness): Part {
  if (isPlugin(context, harness)) return { harness, edits: [], note: 'It loads keepgreen as a plugin.' };
  const note = isWiredInProject(context, harness)
    ? 'This project is wired too. Run init in it again, or keepgreen is called twice.'
    : undefined;
  return { harness, edits: editsToAdd(spliceOf(context, harness, 'user')), note };
}

async function wireProject(context: Context, harness: Harness): Promise<Part> {
  const scope = projectScope(context, harness);
  // Wired twice, the harness would send every event twice. What a team shares is not one person's to take out.
  if (scope === 'personal' && isWiredForUser(context, harness))
    return { ...(await unwireProject(context, harness)), note: 'It is wired for every project that you trust.' };
  if (scope === 'personal' && inheritedWiring(context, harness) && !isWiredInProject(context, harness))
    return { harness, edits: [], note: 'It is wired in the main checkout, which serves its worktrees too.' };
  const splice = spliceOf(context, harness, scope);
  const exclusion = await gitExclusion(context, spliceOf(context, harness, 'personal').path);
  const edits = [
    ...rivalSplices(context, harness, scope).flatMap(editsToRemove),
    ...editsToAdd(splice),
    ...(exclusion ? (scope === 'personal' ? editsToAdd : editsToRemove)(exclusion) : []),
  ];
  if (scope === 'shared') return { harness, edits, note: 'This holds no path of your machine, and can be committed.' };
  if (await isTracked(context, splice.path))
    throw new Rejection(
      `${splice.path} is tracked by git, and would get paths of this machine. Untrack it, or use --user.`,
    );
  return { harness, edits };
}

function unwireUser(context: Context, harness: Harness): Part {
  const note = isPlugin(context, harness) ? 'It loads keepgreen as a plugin, which only it can remove.' : undefined;
  return { harness, edits: editsToRemove(spliceOf(context, harness, 'user')), note };
}

async function unwireProject(context: Context, harness: Harness): Promise<Part> {
  const personal = spliceOf(context, harness, 'personal');
  const exclusion = await gitExclusion(context, personal.path);
  const splices = [personal, ...rivalSplices(context, harness, 'personal'), ...(exclusion ? [exclusion] : [])];
  const note = isWiredForUser(context, harness) ? 'It stays wired for your user: see uninstall --user.' : undefined;
  return { harness, edits: splices.flatMap(editsToRemove), note };
}

/** One broken file stops the whole plan before any file is written. */
function rehearsed(plan: Plan): Plan {
  editsOf(plan).forEach(rehearseEdit);
  return plan;
}

function editsOf({ parts }: Plan): FileEdit[] {
  return parts.flatMap(({ edits }) => edits);
}
