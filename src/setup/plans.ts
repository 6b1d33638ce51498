// What `init` and `uninstall` are going to do. Making a plan writes nothing.

import type { Harness, Splice } from '../harnesses/harness.ts';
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
  splicesOf,
} from './installed.ts';
import { type StatusLineState, statusLineSplices, statusLineState } from './status-line.ts';

export interface SetupOptions {
  user: boolean;
  /** Names, with commas between. */
  names?: string;
  /** Add the status line, where a harness has one and the user has none. */
  statusLine?: boolean;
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
  /** It could show our status line, and does not. */
  offersStatusLine?: boolean;
}

const NO_STATUS_LINE: Partial<Record<StatusLineState, string>> = {
  taken: 'Your own status line stays. Its script can pass its input on to: keepgreen statusline',
  tracked: 'It gets no status line, since git tracks the file that would hold it.',
};

export async function planInit(context: Context, options: SetupOptions): Promise<Plan> {
  const { user, names } = options;
  if (!user) requireProject(context, ' For every project, add --user.');
  const harnesses = namedHarnesses(names).filter((harness) => names !== undefined || isInstalled(context, harness));
  if (harnesses.length === 0) throw new Rejection(`no harness was found. Name one with --harness: ${harnessNames()}.`);
  const parts = await Promise.all(
    harnesses.map(async (harness) =>
      withStatusLine(context, await (user ? wireUser : wireProject)(context, harness), options),
    ),
  );
  return rehearsed({ parts, trust: user || isTrusted(context.here) ? undefined : 'grant' });
}

export async function planUninstall(context: Context, { user, names }: SetupOptions): Promise<Plan> {
  if (!user) requireProject(context, ' For the per-user install, add --user.');
  const harnesses = namedHarnesses(names);
  const parts = await Promise.all(
    harnesses.map(async (harness) =>
      withoutStatusLine(context, await (user ? unwireUser : unwireProject)(context, harness), { user }),
    ),
  );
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

/** Our status line is taken out if the user has set up their own since. */
async function withStatusLine(context: Context, part: Part, { user, statusLine }: SetupOptions): Promise<Part> {
  const scope = user ? 'user' : 'personal';
  const state = await statusLineState(context, part.harness, scope);
  const [splice] = statusLineSplices(context, part.harness, scope);
  if (!state || !splice) return part;
  if (state !== 'ours' && !(state === 'free' && statusLine)) {
    const note = [part.note, statusLine && NO_STATUS_LINE[state]].filter(Boolean).join(' ');
    return { ...part, edits: [...editsToRemove(splice), ...part.edits], note, offersStatusLine: state === 'free' };
  }
  // The status line's command holds paths of this machine, even where the hooks are elsewhere.
  const exclusion = user ? undefined : await gitExclusion(context, splice.path);
  const isOfExclusion = (edit: FileEdit): boolean => edit.splice.summary === exclusion?.summary;
  const kept = part.edits.filter((edit) => !(isOfExclusion(edit) && edit.action === 'remove'));
  const excluding = exclusion && !kept.some(isOfExclusion) ? editsToAdd(exclusion) : [];
  return { ...part, edits: [...kept, ...editsToAdd(splice), ...excluding] };
}

/** `init` adds the status line last, so it is taken out first. */
function withoutStatusLine(context: Context, part: Part, { user }: Pick<SetupOptions, 'user'>): Part {
  const splices = statusLineSplices(context, part.harness, user ? 'user' : 'personal');
  return { ...part, edits: [...splices.flatMap(editsToRemove), ...part.edits] };
}

function wireUser(context: Context, harness: Harness): Part {
  if (isPlugin(context, harness)) return { harness, edits: [], note: 'It loads keepgreen as a plugin.' };
  const note = isWiredInProject(context, harness)
    ? 'This project is wired too. Run init in it again, or keepgreen is called twice.'
    : undefined;
  return { harness, edits: splicesOf(context, harness, 'user').flatMap(editsToAdd), note };
}

async function wireProject(context: Context, harness: Harness): Promise<Part> {
  const scope = projectScope(context, harness);
  // Wired twice, the harness would send every event twice. What a team shares is not one person's to take out.
  if (scope === 'personal' && isWiredForUser(context, harness))
    return { ...(await unwireProject(context, harness)), note: 'It is wired for every project that you trust.' };
  if (scope === 'personal' && inheritedWiring(context, harness) && !isWiredInProject(context, harness))
    return { harness, edits: [], note: 'It is wired in the main checkout, which serves its worktrees too.' };
  const splices = splicesOf(context, harness, scope);
  const edits = [
    ...rivalSplices(context, harness, scope).flatMap(editsToRemove),
    ...splices.flatMap(editsToAdd),
    ...(await exclusionsOf(context, harness)).flatMap(scope === 'personal' ? editsToAdd : editsToRemove),
  ];
  if (scope === 'shared') return { harness, edits, note: 'This holds no path of your machine, and can be committed.' };
  for (const { path } of splices)
    if (await isTracked(context, path))
      throw new Rejection(`${path} is tracked by git, and would get paths of this machine. Untrack it, or use --user.`);
  return { harness, edits };
}

function unwireUser(context: Context, harness: Harness): Part {
  const note = isPlugin(context, harness) ? 'It loads keepgreen as a plugin, which only it can remove.' : undefined;
  return { harness, edits: splicesOf(context, harness, 'user').reverse().flatMap(editsToRemove), note };
}

async function unwireProject(context: Context, harness: Harness): Promise<Part> {
  const scope = projectScope(context, harness);
  // In the opposite order to `init`, so that each file is found as its edit left it.
  const splices = [
    ...splicesOf(context, harness, scope).reverse(),
    ...rivalSplices(context, harness, scope),
    ...(await exclusionsOf(context, harness)).reverse(),
  ];
  const note = isWiredForUser(context, harness) ? 'It stays wired for your user: see uninstall --user.' : undefined;
  return { harness, edits: splices.flatMap(editsToRemove), note };
}

async function exclusionsOf(context: Context, harness: Harness): Promise<Splice[]> {
  const exclusions = splicesOf(context, harness, 'personal').map(({ path }) => gitExclusion(context, path));
  return (await Promise.all(exclusions)).filter((exclusion) => exclusion !== undefined);
}

/** One broken file stops the whole plan before any file is written. */
function rehearsed(plan: Plan): Plan {
  editsOf(plan).forEach(rehearseEdit);
  return plan;
}

function editsOf({ parts }: Plan): FileEdit[] {
  return parts.flatMap(({ edits }) => edits);
}
