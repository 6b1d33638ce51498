// Copilot CLI runs its own hooks and then Claude Code's, so one event may reach us twice. The first to get it answers.

import { z } from 'zod';
import type { Context } from '../../sessions/context.ts';

const NAME = 'answered.json';

const answeredSchema = z.object({ wiring: z.string(), at: z.number() });

/** False if the event that was sent at `time` has been taken through another wiring. */
export function takeEvent({ session }: Context, wiring: string, time: Date | undefined): boolean {
  const at = time?.getTime() ?? 0;
  const last = session.store.read(NAME, answeredSchema);
  if (last && last.wiring !== wiring && last.at >= at) return false;
  session.store.update(NAME, { wiring, at: Math.max(at, last?.at ?? 0) });
  return true;
}
