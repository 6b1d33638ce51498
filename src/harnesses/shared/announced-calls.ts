// Some harnesses announce all the calls of a step before they run any, and tell of no end of the step.
// The files are then noted once for all, so a revert of one call alone would take the earlier ones along.

import { z } from 'zod';
import { sortCommand } from '../../commands/sorting.ts';
import { type CallResult, endCall } from '../../gate/operations/calls.ts';
import { judgeCalls } from '../../gate/operations/judge-calls.ts';
import { COMMIT_RACES_EDITS } from '../../report/harnesses.ts';
import type { Context } from '../../sessions/context.ts';
import { isRunning } from '../../sessions/open-calls.ts';
import { beginToolUse, type ToolUse } from './tool-use.ts';

const NAME = 'step.json';

/** Whatever is the same for all the calls of a step. Without one, a call is a step of its own. */
type StepId = string | number | undefined;

const stepSchema = z.object({ at: z.string().or(z.number()).optional(), calls: z.array(z.string()) });

/** Notes the files before the call. Gives the reason if it must not run. */
export async function announce(context: Context, at: StepId, id: string, use: ToolUse): Promise<string | undefined> {
  const refusal = use.kind === 'command' && sortCommand(use.source).commits && refusalBesideEdits(context, at);
  if (refusal) return refusal;
  context.session.store.update(NAME, { at, calls: [...announcedAt(context, at), id] });
  return beginToolUse(context, id, use);
}

/** For a call that hands the work over, which must wait for the verdict on the others of its step. */
export function refusalBesideEdits(context: Context, at: StepId): string | undefined {
  return mayStillWrite(context, announcedAt(context, at)) ? COMMIT_RACES_EDITS : undefined;
}

function announcedAt({ session }: Context, at: StepId): string[] {
  const step = session.store.read(NAME, stepSchema);
  return at !== undefined && step?.at === at ? step.calls : [];
}

/** Ends the call. The last of a step to end carries the verdict on all of them. */
export async function endAnnounced(context: Context, id: string, result: CallResult): Promise<string> {
  await endCall(context, id, result);
  if (mayStillWrite(context, announcedCalls(context))) return '';
  return (await judgeCalls(context, { toolSaidDone: true, keepOpenCalls: true })).text;
}

/** The ids of the latest step's calls. */
export function announcedCalls({ session }: Context): string[] {
  return session.store.read(NAME, stepSchema)?.calls ?? [];
}

export function mayStillWrite({ calls, session }: Context, ids: readonly string[]): boolean {
  return ids
    .flatMap((id) => calls.find(session.id, id) ?? [])
    .some((call) => call.kind !== 'upkeep' && isRunning(call));
}
