import type { Live } from '../model/live.ts';
import { knownFailures } from '../results/red-lists.ts';
import { isPaused } from '../scheduling/pausing.ts';
import { listRuns } from '../scheduling/running.ts';
import { type Context, readerOf, settingsIn } from '../sessions/context.ts';
import { receiptSince } from '../sessions/last-receipt.ts';
import { isTrusted } from '../workspace/workspace.ts';
import { openHold } from './panel.ts';
import { changesIn, entryOf } from './queries.ts';
import type { ChangeRecord } from './records.ts';

/** A new session has no change, and must not read the whole history to learn that. */
const MOST_SEARCHED = 30;

/** It is asked every few seconds, so it takes no lock and reads none of the project's code. */
export function readLive(context: Context): Live {
  const { cwd, here, session, trustedOnly } = context;
  if (trustedOnly && !isTrusted(here)) return { state: 'untrusted', red: [], running: [] };
  const settings = settingsIn(context, here, cwd);
  if (settings.mode === 'off') return { state: 'off', red: [], running: [] };
  // A subagent's id starts with that of its session.
  const isOwn = ({ sessionId }: ChangeRecord): boolean =>
    session.isAnonymous || `${sessionId}/`.startsWith(`${session.id}/`);
  const latest = changesIn(context, MOST_SEARCHED).find(isOwn);
  const { steps } = session.read();
  return {
    state: isPaused(here) ? 'paused' : 'on',
    latest: latest && entryOf(latest, readerOf(context, settings)),
    isOwing: steps.some(({ id, owesTests }) => id === latest?.verdict.id && owesTests),
    receipt: steps.length === 0 ? receiptSince(session, latest?.at ?? 0) : undefined,
    held: openHold(context)?.steps.length,
    red: knownFailures(here),
    running: listRuns(here),
  };
}
