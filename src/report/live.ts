// One line on what keepgreen is doing, for a person.

import { basename } from 'node:path';
import type { LogEntry } from '../model/history.ts';
import type { Live } from '../model/live.ts';
import type { TimedRunning } from '../model/running.ts';
import type { Verdict } from '../model/verdict.ts';
import { tally } from './failures.ts';
import { OUTCOME_STYLES, type Paint } from './paint.ts';
import { refOf } from './reader.ts';
import { count, fit, listFitted, listSome } from './text.ts';

const NAME_TOKENS = 10;
const RECEIPT_TOKENS = 30;

const IDLE_STATES: Record<Exclude<Live['state'], 'on'>, string> = {
  off: 'off',
  untrusted: 'off in this project, until: keepgreen trust',
  paused: 'paused, until: keepgreen pause --end',
};

export function formatLive({ state, latest, isOwing, receipt, held, red, running }: Live, paint: Paint): string {
  if (state !== 'on') return `keepgreen: ${paint('yellow', IDLE_STATES[state])}`;
  const parts = [
    receipt ? formatReceipt(receipt) : latest && formatLatest(latest, !!isOwing, paint),
    held !== undefined && paint('yellow', `hold open (${count(held, 'change')})`),
    red.length > 0 && paint('red', `${tally(red)} red`),
    running.length > 0 && `running ${formatRuns(running)}`,
  ].filter(Boolean);
  return `keepgreen: ${parts.join(' · ') || 'on'}`;
}

/** An answer that the person should read too: their screen shows an edit as made, and nothing of what the agent is told. */
export function describeSetback({ outcome, text }: Verdict): string | undefined {
  // A verdict that the agent had missed comes as text only.
  return outcome === 'reverted' || outcome === 'flagged' || /^(LATE|REVERTED) /m.test(text)
    ? `keepgreen: ${text}`
    : undefined;
}

/** For a command that has been at work for `ms`. */
export function formatProgress(running: readonly TimedRunning[], ms: number): string {
  return running.length > 0 ? `Running ${formatRuns(running)}` : `Working (${formatDuration(ms)})`;
}

function formatReceipt(receipt: string): string {
  const [first = '', ...more] = receipt.replace(/^keepgreen: /, '').split('\n');
  return fit(first, RECEIPT_TOKENS) + (more.length > 0 ? ' More: keepgreen report' : '');
}

function formatLatest({ id, outcome, place, paths }: LogEntry, isOwing: boolean, paint: Paint): string {
  const basenames = paths.map((path) => basename(path));
  const names = listFitted(basenames, NAME_TOKENS, 1);
  if (place !== 'disk' && outcome !== 'reverted') return `took back ${names}`;
  if (isOwing && outcome === 'unverified') return `${paint('yellow', 'tests to run')} for ${names}`;
  return `${paint(OUTCOME_STYLES[outcome], outcome)} ${names}${outcome === 'kept' ? '' : ` (${refOf(id)})`}`;
}

function formatRuns(running: readonly TimedRunning[]): string {
  return listSome(
    running.map(({ command, ms }) => fit(command, NAME_TOKENS) + (ms === undefined ? '' : ` (${formatDuration(ms)})`)),
    1,
  );
}

function formatDuration(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}
