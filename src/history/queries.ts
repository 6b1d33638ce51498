// Past changes, read back.

import type { LogEntry, Shown, Totals } from '../model/history.ts';
import type { Outcome } from '../model/verdict.ts';
import { describeDiff, type Side } from '../report/diff.ts';
import { type Paint, PLAIN } from '../report/paint.ts';
import { describeShown } from '../report/show.ts';
import { type Context, readerOf } from '../sessions/context.ts';
import { contentOf, type Entry, isFileChange } from '../workspace/entry.ts';
import { openWorkspace } from '../workspace/workspace.ts';
import { type ChangeRecord, findChange, History } from './records.ts';

/** A rule of thumb, which spares every user a tokenizer. */
const CHARS_PER_TOKEN = 4;

/** One page of a change's verdict, diff and log. Throws a `Rejection` for an unknown ref or page. */
export function show(context: Context, ref: string, page: number | 'all' = 1, paint: Paint = PLAIN): Shown {
  const { blobs, home } = context;
  const record = findChange(home, ref);
  const reader = readerOf(context);
  const side = (entry: Entry): Side => ({ entry, content: contentOf(blobs, entry) });
  const diff = record.files
    .filter(isFileChange)
    .flatMap(({ path, before, after }) => describeDiff(reader.label(path), side(before), side(after)));
  const log = new History(openWorkspace(home, record.root).store).logOf(record);
  return { ...record.verdict, ...describeShown({ record, diff, log }, page, reader, paint) };
}

/** The changes of the workspace, newest first. A `check` has a record, but is no change. */
export function changesIn({ here }: Context): ChangeRecord[] {
  return [...new History(here.store).recent()].filter(({ source }) => source !== 'check');
}

export function readLog(context: Context, limit: number): LogEntry[] {
  const reader = readerOf(context);
  return changesIn(context)
    .slice(0, limit)
    .map(({ verdict: { id, outcome }, at, place, files }) => ({
      id,
      time: new Date(at).toISOString(),
      outcome,
      place,
      paths: files.filter(isFileChange).map(({ path }) => reader.path(path)),
    }));
}

export function readTotals(context: Context): Totals {
  const records = changesIn(context);
  const sum = (of: (record: ChangeRecord) => number): number => records.reduce((total, one) => total + of(one), 0);
  const counted = (outcome: Outcome): number => sum(({ verdict }) => Number(verdict.outcome === outcome));
  const unreadChars = sum(({ outputChars, verdict }) => outputChars - verdict.text.length);
  return {
    changes: records.length,
    kept: counted('kept'),
    reverted: counted('reverted'),
    seconds: Math.round(sum(({ ms }) => ms) / 100) / 10,
    estimatedTokensSaved: Math.max(0, Math.round(unreadChars / CHARS_PER_TOKEN)),
  };
}

/** An agent's own latest change anywhere. From a terminal, anybody's in this workspace. */
export function latestChange(
  { home, here, session }: Context,
  wanted: (record: ChangeRecord) => boolean,
): ChangeRecord | undefined {
  const isVisible = (record: ChangeRecord): boolean =>
    record.stream === session.id || (session.isAnonymous && record.root === here.root);
  return History.all(home)
    .flatMap((history) => history.find((record) => isVisible(record) && wanted(record)) ?? [])
    .sort((a, b) => b.at - a.at)[0];
}
