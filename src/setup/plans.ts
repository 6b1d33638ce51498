// What `init` and `uninstall` are going to do. Making a plan writes nothing.

import type { Wiring } from '../harnesses/harness.ts';
import { WIRINGS } from '../harnesses/wirings.ts';
import type { Context } from '../sessions/context.ts';
import { Rejection } from '../system/rejection.ts';
import { isTrusted, setTrusted } from '../workspace/workspace.ts';
import { editsToAdd, editsToRemove, type FileEdit, makeEdit, rehearseEdit } from './file-edits.ts';
import { gitExclusion, isTracked } from './git-exclude.ts';
import {
  harnessNames,
  isInstalled,
  isWiredForUser,
  isWiredInProject,
  namedWirings,
  projectScope,
  requireProject,
  rivalSplices,
  spliceOf,
} from './installed.ts';

export interface Wish {
  user: boolean;
  /** Names, with commas between. */
  harness?: string;
}

export interface Plan {
  parts: Part[];
  trust?: 'grant' | 'revoke';
}

/** What a plan holds for one harness. */
export interface Part {
  wiring: Wiring;
  edits: FileEdit[];
  note?: string;
}

export async function planInit(context: Context, { user, harness }: Wish): Promise<Plan> {
  if (!user) requireProject(context, ' For every project, add --user.');
  const wirings = namedWirings(harness).filter((wiring) => harness !== undefined || isInstalled(context, wiring));
  if (wirings.length === 0) throw new Rejection(`no harness was found. Name one with --harness: ${harnessNames()}.`);
  const parts = await Promise.all(wirings.map((wiring) => (user ? wireUser : wireProject)(context, wiring)));
  return rehearsed({ parts, trust: user || isTrusted(context.here) ? undefined : 'grant' });
}

export async function planUninstall(context: Context, { user, harness }: Wish): Promise<Plan> {
  if (!user) requireProject(context, ' For the per-user install, add --user.');
  const wirings = namedWirings(harness);
  const parts = await Promise.all(wirings.map((wiring) => (user ? unwireUser : unwireProject)(context, wiring)));
  const isLast = !user && WIRINGS.every((wiring) => wirings.includes(wiring) || !isWiredInProject(context, wiring));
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

function wireUser(context: Context, wiring: Wiring): Part {
  if (wiring.hasPlugin(wiring.userFolder(context.env)))
    return { wiring, edits: [], note: 'It loads keepgreen as a plugin.' };
  const note = isWiredInProject(context, wiring)
    ? 'This project is wired too. Run init in it again, or keepgreen is called twice.'
    : undefined;
  return { wiring, edits: editsToAdd(spliceOf(context, wiring, 'user')), note };
}

async function wireProject(context: Context, wiring: Wiring): Promise<Part> {
  const scope = projectScope(context, wiring);
  // Wired twice, the harness would send every event twice. What a team shares is not one person's to take out.
  if (scope === 'personal' && isWiredForUser(context, wiring))
    return { ...(await unwireProject(context, wiring)), note: 'It is wired for every project that you trust.' };
  const splice = spliceOf(context, wiring, scope);
  const exclusion = await gitExclusion(context, spliceOf(context, wiring, 'personal').path);
  const edits = [
    ...rivalSplices(context, wiring, scope).flatMap(editsToRemove),
    ...editsToAdd(splice),
    ...(exclusion ? (scope === 'personal' ? editsToAdd : editsToRemove)(exclusion) : []),
  ];
  if (scope === 'shared') return { wiring, edits, note: 'This holds no path of your machine, and can be committed.' };
  if (await isTracked(context, splice.path))
    throw new Rejection(
      `${splice.path} is tracked by git, and would get paths of this machine. Untrack it, or use --user.`,
    );
  return { wiring, edits };
}

function unwireUser(context: Context, wiring: Wiring): Part {
  const note = wiring.hasPlugin(wiring.userFolder(context.env))
    ? 'It loads keepgreen as a plugin, which only it can remove.'
    : undefined;
  return { wiring, edits: editsToRemove(spliceOf(context, wiring, 'user')), note };
}

async function unwireProject(context: Context, wiring: Wiring): Promise<Part> {
  const personal = spliceOf(context, wiring, 'personal');
  const exclusion = await gitExclusion(context, personal.path);
  const splices = [personal, ...rivalSplices(context, wiring, 'personal'), ...(exclusion ? [exclusion] : [])];
  const note = isWiredForUser(context, wiring) ? 'It stays wired for your user: see uninstall --user.' : undefined;
  return { wiring, edits: splices.flatMap(editsToRemove), note };
}

/** One broken file stops the whole plan before any file is written. */
function rehearsed(plan: Plan): Plan {
  editsOf(plan).forEach(rehearseEdit);
  return plan;
}

function editsOf({ parts }: Plan): FileEdit[] {
  return parts.flatMap(({ edits }) => edits);
}
