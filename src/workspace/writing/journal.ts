// Makes the writes of one change all or nothing, even across `kill -9`. No byte of a change is lost to a power cut while
// it is off the disk. No other module knows the phases.

import { onExit } from 'signal-exit';
import { z } from 'zod';
import type { Doubt } from '../../model/findings.ts';
import { attempt, hasCode } from '../../system/errors.ts';
import {
  type FileChange,
  fileChangeSchema,
  followedBy,
  hashesOf,
  isSame,
  readEntry,
  reverse,
  statOf,
} from '../entry.ts';
import type { Blobs } from '../state/blobs.ts';
import type { Store } from '../state/store.ts';
import { ChangedMeanwhile, flushFiles, hasDraft, removeDraft, writeFiles } from './disk.ts';
import { replay } from './replay.ts';

export const JOURNAL_FILE = 'journal.json';
/** Past this, a file is being saved without pause, or a folder that is not empty has its place. */
const WRITE_TRIES = 5;

const entrySchema = z.object({
  change: z.string(),
  session: z.string().optional(),
  /** The new bytes are being written, or are on disk, or have made way for the old. */
  phase: z.enum(['writing', 'judging', 'trying']),
  /** While `writing`, these lead from the new bytes to the old. */
  files: z.array(fileChangeSchema),
  /** While `writing`: what the same call had on disk before, which stays whatever becomes of this write. */
  earlier: z.array(fileChangeSchema).optional(),
});
type JournalEntry = z.infer<typeof entrySchema>;
type Owner = Pick<JournalEntry, 'change' | 'session'>;

/** A change whose call died. It is now wholly on disk, or wholly off it. */
export interface Interrupted extends Owner {
  files: FileChange[];
  isOnDisk: boolean;
}

export interface OldBytesTried<T> {
  /** Absent if the old bytes could not be written, in which case `doubt` says why. */
  result?: T;
  doubt?: Doubt;
  /** Files that were left as someone saved them over the old bytes. */
  conflicts: string[];
}

interface Handlers<T> {
  /** Must keep another call's change retrievable: afterwards the journal forgets it. */
  onInterrupted(interrupted: Interrupted): void;
  /** `written` is what an earlier attempt at this very change left on disk. */
  work(journal: Journal, written: FileChange[] | undefined): T | Promise<T>;
}

export class Journal {
  /** Use it under the lock. `stores` has one store for each workspace that the change touches. */
  static async open<T>(
    stores: readonly Store[],
    blobs: Blobs,
    owner: Owner,
    { onInterrupted, work }: Handlers<T>,
  ): Promise<T> {
    const journal = new Journal(stores, blobs, owner);
    const left = new Map(
      stores.flatMap((store) => store.read(JOURNAL_FILE, entrySchema) ?? []).map((entry) => [entry.change, entry]),
    );
    let written: FileChange[] | undefined;
    for (const entry of left.values()) {
      if (entry.change === owner.change) written = journal.continueOwn(entry);
      else onInterrupted(journal.recover(entry));
    }
    if (written) journal.noteOnDisk(written);
    else if (left.size > 0) journal.clear();

    const result = await work(journal, written);
    // A change that is left off disk stays in the journal, and the next call shelves it.
    if (journal.noted && !journal.isLeftOffDisk) journal.clear();
    return result;
  }

  private noted?: JournalEntry;

  private constructor(
    private readonly stores: readonly Store[],
    private readonly blobs: Blobs,
    private readonly owner: Owner,
  ) {}

  /** Whether old bytes stand in for some of the change, because the new ones could not be written back. */
  get isLeftOffDisk(): boolean {
    return this.noted?.phase === 'trying' && !this.isOnDisk(this.noted.files);
  }

  /** Writes every file or, if one cannot be written, none. They join what the call has on disk already. */
  write(files: FileChange[]): void {
    const earlier = this.noted?.phase === 'judging' ? this.noted.files : undefined;
    this.note('writing', reverse(files), earlier);
    try {
      writeFiles(this.blobs, files);
      this.noteOnDisk(earlier ? followedBy(earlier, files) : files);
    } catch (error) {
      this.rollBack(files);
      if (earlier) this.noteOnDisk(earlier);
      else this.clear();
      throw error;
    }
  }

  /** From now until the lock is released, a crash is reported by the next call. */
  noteOnDisk(files: FileChange[]): void {
    if (this.noted?.phase !== 'judging') this.note('judging', files);
  }

  /** Puts the old bytes on disk while `use` runs, and then the new ones, merged with what others saved meanwhile. */
  async withOldBytes<T>(
    files: FileChange[],
    use: (rewrite: (files: FileChange[]) => void) => Promise<T>,
  ): Promise<OldBytesTried<T>> {
    const forget = onExit(() => void this.rollForward(files));
    try {
      const doubt = this.swap(files);
      const result = doubt ? undefined : await use((rewrites) => writeFiles(this.blobs, rewrites));
      return { result, doubt, conflicts: this.rollForward(files) };
    } catch (error) {
      this.rollForward(files);
      throw error;
    } finally {
      forget();
    }
  }

  /** Puts the old bytes on disk for good. If it cannot, the new ones stay, and the result says why. */
  restore(files: FileChange[]): Doubt | undefined {
    const doubt = this.swap(files);
    if (doubt) this.rollForward(files);
    else this.conclude(reverse(files));
    return doubt;
  }

  private swap(files: FileChange[]): Doubt | undefined {
    try {
      this.note('trying', files);
      // From here on, the state has the only copy of the change.
      this.blobs.flush(hashesOf(files));
      for (const store of this.stores) store.flush([JOURNAL_FILE]);
      writeFiles(this.blobs, reverse(files));
      return undefined;
    } catch (error) {
      return error instanceof ChangedMeanwhile ? 'changed-meanwhile' : 'unwritable';
    }
  }

  /** Brings the new bytes back. Gives the files where they no longer fit. */
  private rollForward(files: FileChange[], triesLeft = WRITE_TRIES): string[] {
    const merged = replay(this.blobs, [this.withTornFiles(files)]);
    try {
      writeFiles(this.blobs, merged.files);
    } catch (error) {
      if (!(error instanceof ChangedMeanwhile)) throw error;
      if (triesLeft > 1) return this.rollForward(files, triesLeft - 1);
      return [error.path, ...this.rollForward(files.filter(({ path }) => path !== error.path))];
    }
    flushFiles(merged.files);
    this.noteOnDisk(files);
    return merged.conflicts;
  }

  /** Only a file that is exactly as the change left it is touched: by now, the rest may belong to another branch. */
  private rollBack(files: FileChange[]): void {
    const torn = this.withTornFiles(reverse(files));
    writeFiles(
      this.blobs,
      torn.filter(({ path, before }) => isSame(readEntry(this.blobs, path), before)),
    );
  }

  private continueOwn({ phase, files, earlier }: JournalEntry): FileChange[] | undefined {
    if (phase === 'writing') {
      this.rollBack(reverse(files));
      return earlier;
    }
    if (phase === 'trying') this.rollForward(files);
    return files;
  }

  /** Nobody waits for this change any more, so it is never written again unasked. */
  private recover({ phase, files: noted, earlier, ...owner }: JournalEntry): Interrupted {
    const files = phase === 'writing' ? reverse(noted) : noted;
    const isOnDisk = phase === 'judging' || this.isOnDisk(files);
    try {
      if (!isOnDisk) this.rollBack(files);
    } catch (error) {
      // A full disk passes. Anything else would stop every later call, and the change is retrievable all the same.
      if (hasCode(error, 'ENOSPC', 'EDQUOT')) throw error;
    }
    if (!earlier) return { ...owner, files, isOnDisk };
    return { ...owner, files: isOnDisk ? followedBy(earlier, files) : earlier, isOnDisk: true };
  }

  private isOnDisk(files: readonly FileChange[]): boolean {
    return files.every(({ path, after }) => isSame(readEntry(this.blobs, path), after));
  }

  /** Removes the drafts of a write that was cut short, and claims the files that it tore. */
  private withTornFiles(files: readonly FileChange[]): FileChange[] {
    return files.map((file) => {
      // A write in place can leave the start of either version. One of a hard link may fail, and leave no draft.
      const mayBeTorn = hasDraft(file.path) || (statOf(file.path)?.nlink ?? 1) > 1;
      removeDraft(file.path);
      const current = mayBeTorn ? readEntry(this.blobs, file.path) : undefined;
      if (current?.kind !== 'file') return file;
      const start = this.blobs.get(current.hash);
      const isTorn = [file.before, file.after].some(
        (entry) => entry.kind === 'file' && this.blobs.get(entry.hash).subarray(0, start.length).equals(start),
      );
      return isTorn && !isSame(current, file.after) ? { ...file, before: current } : file;
    });
  }

  private note(phase: JournalEntry['phase'], files: FileChange[], earlier?: FileChange[]): void {
    const entry = { ...this.owner, phase, files, earlier };
    for (const store of this.stores) store.write(JOURNAL_FILE, entry);
    this.noted = entry;
  }

  private conclude(written: readonly FileChange[]): void {
    // The shelf has both sides by now, so a failure here loses nothing.
    attempt(() => flushFiles(written));
    this.clear();
  }

  private clear(): void {
    for (const store of this.stores) store.remove(JOURNAL_FILE);
    this.noted = undefined;
  }
}

/** The id of the change that is being written or judged in this workspace, or was when its call died. */
export function pendingChange(store: Store): string | undefined {
  return store.read(JOURNAL_FILE, entrySchema)?.change;
}

/** The files of a change that is under way or was interrupted, in whichever workspace. */
export function journalledFiles(home: Store, change: string): FileChange[] {
  const entries = home
    .within('workspaces')
    .children()
    .map((store) => store.read(JOURNAL_FILE, entrySchema));
  return entries.find((entry) => entry?.change === change)?.files ?? [];
}
