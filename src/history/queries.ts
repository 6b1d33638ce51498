// Past changes, read back.

import type { LogEntry, LoggedChange, Shown, Totals } from '../model/history.ts';
import type { Outcome } from '../model/verdict.ts';
import { describeDiff, type Line, type Side } from '../report/diff.ts';
import { type Paint, PLAIN } from '../report/paint.ts';
import type { Reader } from '../report/reader.ts';
import { describeShown } from '../report/show.ts';
import { type Context, readerOf } from '../sessions/context.ts';
import { maskForQuoting } from '../sessions/secrets.ts';
import { isSecretFile } from '../system/secret-files.ts';
import { contentOf, type Entry, hashesOf, isFileChange } from '../workspace/entry.ts';
import { openWorkspace } from '../workspace/workspace.ts';
import { type ChangeRecord, findChange, History } from './records.ts';

/** A rule of thumb, which spares every user a tokenizer. */
const CHARS_PER_TOKEN = 4;

/** One page of a change's verdict, diff and log. Throws a `Rejection` for an unknown ref or page. */
export async function show(
  context: Context,
  ref: string,
  page: number | 'all' = 1,
  paint: Paint = PLAIN,
): Promise<Shown> {
  const { home } = context;
  const record = findChange(home, ref);
  const reader = readerOf(context);
  const diff = await diffOf(context, record, reader);
  const log = new History(openWorkspace(home, record.root).store).logOf(record);
  return { ...record.verdict, ...describeShown({ record, diff, log }, page, reader, paint) };
}

async function diffOf(context: Context, { files, place }: ChangeRecord, reader: Reader): Promise<Line[]> {
  const { blobs } = context;
  // `mv .env old` gives a secret another name.
  const secrets = new Set(hashesOf(files.filter(({ path }) => isSecretFile(path))));
  const lines: Line[][] = [];
  for (const file of files.filter(isFileChange)) {
    const { path, before, after } = file;
    const mask = hashesOf([file]).some((hash) => secrets.has(hash)) ? undefined : await maskForQuoting(context, path);
    const side = (entry: Entry): Side => ({
      entry,
      content: !mask && entry.kind === 'file' ? blobs.find(entry.hash) : contentOf(blobs, entry),
    });
    const storedAt = place === 'shelf' && after.kind === 'file' ? blobs.pathOf(after.hash) : undefined;
    lines.push(describeDiff(reader.label(path), side(before), side(after), { mask, storedAt }));
  }
  return lines.flat();
}

/** The changes of the workspace, newest first. A `check` has a record, but is no change. */
export function changesIn({ here }: Context, limit: number = Number.POSITIVE_INFINITY): ChangeRecord[] {
  const changes: ChangeRecord[] = [];
  for (const record of new History(here.store).recent())
    if (record.source !== 'check' && changes.push(record) >= limit) break;
  return changes;
}

export function readLog(context: Context, limit: number): LoggedChange[] {
  const reader = readerOf(context);
  return changesIn(context, limit).map((record) => ({ entry: entryOf(record, reader), verdict: record.verdict }));
}

export function entryOf({ verdict: { id, outcome }, at, place, files }: ChangeRecord, reader: Reader): LogEntry {
  const paths = files.filter(isFileChange).map(({ path }) => reader.path(path));
  return { id, time: new Date(at).toISOString(), outcome, place, paths };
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

/** An agent's own latest change in this workspace, or made from it. From a terminal, anybody's. */
export function latestChange(
  { home, here, session }: Context,
  wanted: (record: ChangeRecord) => boolean,
): ChangeRecord | undefined {
  const isVisible = (record: ChangeRecord): boolean =>
    (session.isAnonymous || record.sessionId === session.id) && [record.root, record.calledFrom].includes(here.root);
  return History.all(home)
    .flatMap((history) => history.find((record) => isVisible(record) && wanted(record)) ?? [])
    .sort((a, b) => b.at - a.at)[0];
}
