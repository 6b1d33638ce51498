// Copilot CLI announces all the calls of a step, then runs them side by side. No event tells of the step's end.

import { z } from 'zod';
import type { Context } from '../../sessions/context.ts';
import { isRunning } from '../../sessions/open-calls.ts';

const NAME = 'step.json';

const stepSchema = z.object({ at: z.number().optional(), calls: z.array(z.string()) });

/** The ids of the calls that were announced at this time. */
export function announcedAt({ session }: Context, time: Date | undefined): string[] {
  const step = session.store.read(NAME, stepSchema);
  return time && step?.at === time.getTime() ? step.calls : [];
}

export function saveStep({ session }: Context, time: Date | undefined, calls: readonly string[]): void {
  session.store.update(NAME, { at: time?.getTime(), calls });
}

export function latestStep({ session }: Context): string[] {
  return session.store.read(NAME, stepSchema)?.calls ?? [];
}

/** Whether one of these calls may still write. */
export function isEditing({ calls, session }: Context, ids: readonly string[]): boolean {
  return ids
    .flatMap((id) => calls.find(session.id, id) ?? [])
    .some((call) => call.kind !== 'upkeep' && isRunning(call));
}
