// keepgreen's line in a harness's status line. It is added only when the person says so, and never over their own.

import type { Harness, Splice } from '../harnesses/harness.ts';
import type { Context } from '../sessions/context.ts';
import { stateOf } from './file-edits.ts';
import { isTracked } from './git-exclude.ts';
import { folderOf } from './installed.ts';

type Scope = 'user' | 'personal';

/** `free`: it could be added. `taken`: the user has their own. `tracked`: its file would carry our paths into git. */
export type StatusLineState = 'ours' | 'free' | 'taken' | 'tracked';

export function statusLineSplices(context: Context, harness: Harness, scope: Scope): Splice[] {
  return harness.statusLine ? [harness.statusLine.splice(scope, folderOf(context, harness, scope))] : [];
}

/** Nothing for a harness that has no such setting. */
export async function statusLineState(
  context: Context,
  harness: Harness,
  scope: Scope,
): Promise<StatusLineState | undefined> {
  const [splice] = statusLineSplices(context, harness, scope);
  if (!splice) return undefined;
  if (harness.statusLine?.isTaken(context.here.root, context.env)) return 'taken';
  if (stateOf(splice) !== 'absent') return 'ours';
  if (scope === 'user') return 'free';
  if ((await statusLineState(context, harness, 'user')) === 'ours') return undefined;
  return (await isTracked(context, splice.path)) ? 'tracked' : 'free';
}
