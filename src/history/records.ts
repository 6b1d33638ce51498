// Every judged change, under its id. Those that are not on disk are the shelf.

import { z } from 'zod';
import { filesLeft, type Step } from '../sessions/session.ts';
import { Rejection } from '../system/rejection.ts';
import { fileChangeSchema } from '../workspace/entry.ts';
import type { Store } from '../workspace/state/store.ts';

const TIME_DIGITS = 14;
export const SHELF_LIFE_MS: number = 14 * 86_400_000;

const namedTests = z.array(
  z.object({
    name: z.string(),
    file: z.string().optional(),
    line: z.number().optional(),
    message: z.string().optional(),
  }),
);

const verdictSchema = z.object({
  id: z.string(),
  outcome: z.enum(['kept', 'reverted', 'flagged', 'held', 'unverified', 'unchanged', 'rejected']),
  text: z.string(),
  files: z.array(
    z.object({
      path: z.string(),
      priorLineCount: z.number().nullable(),
      nextLineCount: z.number(),
      added: z.number(),
      removed: z.number(),
      deleted: z.literal(true).optional(),
    }),
  ),
  tests: z.object({
    scope: z.enum(['related', 'all', 'none']),
    ran: z.number(),
    passed: z.number(),
    broken: namedTests,
    alreadyFailing: namedTests,
    newFailing: namedTests,
    flaky: namedTests,
    fixed: namedTests,
    lost: namedTests,
  }),
});

const recordSchema = z.object({
  at: z.number(),
  sessionId: z.string(),
  /** The workspace that keeps the record. */
  root: z.string(),
  source: z.enum(['edit', 'shell', 'check']),
  /** `resumed`: it came back from the shelf as a new change. `taken-back`: `undo` or `abort` shelved it under a new id. */
  place: z.enum(['disk', 'shelf', 'resumed', 'taken-back']),
  files: z.array(fileChangeSchema),
  verdict: verdictSchema,
  /** The workspace that its agent worked from, which need not be `root`. */
  calledFrom: z.string().optional(),
  /** Its call died before it was judged. */
  wasInterrupted: z.boolean().optional(),
  /** The keys of the failures that it caused. */
  failures: z.array(z.string()),
  /** From the call to the verdict. */
  ms: z.number(),
  /** The size of the first run's output, which the agent did not have to read. */
  outputChars: z.number(),
});
export type ChangeRecord = z.infer<typeof recordSchema>;

/** The changes of one workspace. */
export class History {
  private readonly records: Store;
  private readonly logs: Store;

  /** The history of every workspace. */
  static all(home: Store): History[] {
    const stores = home.within('workspaces').children();
    return stores.map((store) => new History(store));
  }

  constructor(workspaceStore: Store) {
    this.records = workspaceStore.within('changes');
    this.logs = workspaceStore.within('logs');
  }

  save(record: ChangeRecord, log?: string): void {
    if (log) this.logs.writeBytes(record.verdict.id, log);
    this.records.write(nameOf(record), record);
  }

  flush(record: ChangeRecord): void {
    this.records.flush([nameOf(record)]);
  }

  remove(record: ChangeRecord): void {
    this.records.remove(nameOf(record));
    this.logs.remove(record.verdict.id);
  }

  forget(id: string): void {
    for (const record of this.recent(id)) this.remove(record);
  }

  /** With its log, and without its files' content. */
  sizeOf(record: ChangeRecord): number {
    return this.records.sizeOf(nameOf(record)) + this.logs.sizeOf(record.verdict.id);
  }

  logOf(record: ChangeRecord): string {
    return this.logs.readBytes(record.verdict.id)?.toString() ?? '';
  }

  /** Newest first, read as they are asked for. */
  *recent(idPrefix = ''): Generator<ChangeRecord> {
    for (const name of this.records.list().sort().reverse()) {
      const record = name.startsWith(idPrefix, TIME_DIGITS + 1) ? this.records.read(name, recordSchema) : undefined;
      if (record) yield record;
    }
  }

  find(wanted: (record: ChangeRecord) => boolean): ChangeRecord | undefined {
    for (const record of this.recent()) if (wanted(record)) return record;
    return undefined;
  }
}

/** Such a change can be brought back, whatever its size. */
export function isOnRecentShelf({ place, at }: ChangeRecord, now: number): boolean {
  return place === 'shelf' && now - at <= SHELF_LIFE_MS;
}

/** The changes, in any workspace, whose id starts with `ref`. */
export function changesWithRef(home: Store, ref: string): ChangeRecord[] {
  return History.all(home).flatMap((history) => [...history.recent(ref.toLowerCase())]);
}

/** The one change, in any workspace, whose id starts with `ref`. */
export function findChange(home: Store, ref: string): ChangeRecord {
  const matches = ref ? changesWithRef(home, ref) : [];
  const [match] = matches;
  if (!match) throw new Rejection(`no change has the ref ${JSON.stringify(ref.slice(0, 40))}.`);
  if (matches.length === 1) return match;
  const candidates = matches
    .slice(0, 10)
    .map(({ verdict }) => `${verdict.id.slice(0, Math.max(8, ref.length + 2))} (${verdict.outcome})`);
  throw new Rejection(`${matches.length} changes start with ${ref}: ${candidates.join(', ')}.`);
}

/** Notes where these changes are now. Gives their records, less any that were pruned. */
export function moveRecords(home: Store, ids: readonly string[], place: ChangeRecord['place']): ChangeRecord[] {
  return History.all(home).flatMap((history) => {
    const records = ids.flatMap((id) => [...history.recent(id)]);
    for (const record of records) history.save({ ...record, place });
    return records;
  });
}

/** The steps that were answered with `SO FAR` now count as kept, unless one of their files is among `gaps`. Gives their ids. */
export function noteOwedTestsPassed(home: Store, steps: readonly Step[], gaps: readonly { path: string }[]): string[] {
  const isReached = ({ files }: Step): boolean => files.every(({ path }) => gaps.every((gap) => gap.path !== path));
  // Only a step that lacked tests has this list. Others were unverified for another reason.
  const ids = steps.filter(isReached).flatMap(({ id, unreached }) => (unreached ? id : []));
  noteLateOutcome(home, ids, 'kept');
  return ids;
}

/** For changes that were `unverified`, and whose tests have run since. */
export function noteLateOutcome(home: Store, ids: readonly string[], outcome: 'kept' | 'flagged'): void {
  for (const history of ids.length > 0 ? History.all(home) : []) {
    for (const record of ids.flatMap((id) => [...history.recent(id)]))
      if (record.verdict.outcome === 'unverified') history.save({ ...record, verdict: { ...record.verdict, outcome } });
  }
}

/** Notes that these steps, or parts of them, were shelved under a new id. Gives the records that lost a file. */
export function noteTakenBack(home: Store, taken: readonly Step[]): ChangeRecord[] {
  return History.all(home).flatMap((history) => {
    const records = taken.flatMap(({ id, files }) => (files.length > 0 ? [...history.recent(id)] : []));
    for (const record of records) {
      const files = filesLeft({ id: record.verdict.id, files: record.files }, taken);
      history.save(files.length > 0 ? { ...record, files } : { ...record, place: 'taken-back' });
    }
    return records;
  });
}

function nameOf({ at, verdict }: ChangeRecord): string {
  return `${String(at).padStart(TIME_DIGITS, '0')}-${verdict.id}.json`;
}
