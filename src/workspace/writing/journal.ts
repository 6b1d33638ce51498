import { z } from 'zod';
import { type FileChange, fileChangeSchema, readEntry, reverse, statOf } from '../entry.ts';
import type { Blobs } from '../state/blobs.ts';
import type { Store } from '../state/store.ts';
import { removeDraft, writeFiles } from './disk.ts';
import { replay } from './replay.ts';

const NAME = 'journal.json';

/** After a crash in `writing` or `trying`, every file is brought to its `after`. In `judging`, nothing is amiss. */
const journalSchema = z.object({
  change: z.string(),
  phase: z.enum(['writing', 'judging', 'trying']),
  files: z.array(fileChangeSchema),
});
export type JournalEntry = z.infer<typeof journalSchema>;

export interface Recovery extends JournalEntry {
  /** Files that were left alone, because someone has changed them since. */
  conflicts: string[];
}

/** The id of the change that is being written or judged in this workspace, or was when its call died. */
export function unfinishedChange(store: Store): string | undefined {
  return store.read(NAME, journalSchema)?.change;
}

/** Makes the writes of one change all or nothing, even across `kill -9`. Use it under the lock. */
export class Journal {
  /** `stores` has one store for each workspace that the change touches. */
  constructor(
    private readonly stores: readonly Store[],
    private readonly blobs: Blobs,
  ) {}

  /** Writes every file or, if one cannot be written, none. */
  write(change: string, files: FileChange[]): void {
    this.note({ change, phase: 'writing', files: reverse(files) });
    try {
      writeFiles(this.blobs, files);
    } catch (error) {
      this.recover();
      throw error;
    }
    this.clear();
  }

  /** Until `clear`, a crash is reported by the next call. */
  judging(change: string, files: FileChange[]): void {
    this.note({ change, phase: 'judging', files });
  }

  /** Puts the old bytes on disk. Until `clear`, `recover` brings the new ones back, in this process or the next. */
  tryOldBytes(change: string, files: FileChange[]): void {
    this.note({ change, phase: 'trying', files });
    writeFiles(this.blobs, reverse(files));
  }

  clear(): void {
    for (const store of this.stores) store.remove(NAME);
  }

  /** Completes what an interrupted call left undone. */
  recover(): Recovery[] {
    const entries = new Map(
      this.stores.flatMap((store) => store.read(NAME, journalSchema) ?? []).map((entry) => [entry.change, entry]),
    );
    const recoveries = [...entries.values()].map((entry) => {
      if (entry.phase === 'judging') return { ...entry, conflicts: [] };
      for (const { path } of entry.files) removeDraft(path);
      const { files, conflicts } = replay(this.blobs, [entry.files.map((file) => this.claimTorn(file))]);
      writeFiles(this.blobs, files);
      return { ...entry, conflicts };
    });
    if (recoveries.length > 0) this.clear();
    return recoveries;
  }

  private note(entry: JournalEntry): void {
    for (const store of this.stores) store.write(NAME, entry);
  }

  /** A hard link is written in place, so a crash can leave the start of either version. That is our doing. */
  private claimTorn(file: FileChange): FileChange {
    const current = readEntry(this.blobs, file.path);
    if (current.kind !== 'file' || statOf(file.path)?.nlink === 1) return file;
    const start = this.blobs.get(current.hash);
    const isTorn = [file.before, file.after].some(
      (entry) => entry.kind === 'file' && this.blobs.get(entry.hash).subarray(0, start.length).equals(start),
    );
    return isTorn ? { ...file, before: current } : file;
  }
}

/** The files of a change that is under way or was interrupted, in whichever workspace. */
export function journalledFiles(home: Store, change: string): FileChange[] {
  const stores = home.within('workspaces').children();
  const entries = stores.map((store) => store.read(NAME, journalSchema));
  return entries.find((entry) => entry?.change === change)?.files ?? [];
}
