// Keeps a copy of SQLite files for as long as a run lasts. The caller holds the workspace's lock.

import { randomUUID } from 'node:crypto';
import { renameSync } from 'node:fs';
import { z } from 'zod';
import type { ChangedDatabase } from '../model/findings.ts';
import { digest } from '../system/digest.ts';
import type { Store } from '../workspace/state/store.ts';
import { noteChangedFiles } from './changed-files.ts';
import { copyDatabase, copyIn, equalsCopy, overwriteDatabase, stampOfDatabase } from './sqlite-copy.ts';

const INDEX = 'index.json';

const indexSchema = z.object({ run: z.string(), files: z.array(z.object({ path: z.string(), stamp: z.string() })) });

export class SqliteGuard {
  private readonly copies: Store;

  constructor(
    private readonly home: Store,
    private readonly workspace: Store,
    suite: string,
  ) {
    this.copies = workspace.within('sqlite', digest(suite));
  }

  keep(run: string, paths: readonly string[]): void {
    if (paths.length === 0) return;
    try {
      const files = paths.map((path, index) => ({ path, stamp: copyDatabase(path, this.folderOf(index)) }));
      this.copies.write(INDEX, { run, files });
    } catch (error) {
      this.copies.removeAll();
      throw error;
    }
  }

  /** Nothing shows whether the run or the person's own server made a change, so what is replaced is set aside. */
  putBack(): void {
    this.settle((path, copy, aside) => {
      copyDatabase(path, aside);
      overwriteDatabase(path, copyIn(copy, path));
      return true;
    });
  }

  /** After a run that was killed, the person may have worked on for hours. So the file stays, and the copy is set aside. */
  recover(): void {
    this.settle((_path, copy, aside) => {
      renameSync(copy, aside);
      return false;
    });
  }

  private settle(restores: (path: string, copy: string, aside: string) => boolean): void {
    if (this.copies.list().length === 0) return;
    const { run = '', files = [] } = this.copies.read(INDEX, indexSchema) ?? {};
    const changed = files.flatMap(({ path, stamp }, index): ChangedDatabase[] => {
      const copy = this.folderOf(index);
      if (stampOfDatabase(path) === stamp || equalsCopy(path, copy)) return [];
      const aside = this.home.within('databases').reserve(randomUUID());
      return [{ path, isRestored: restores(path, copy, aside), otherVersion: copyIn(aside, path) }];
    });
    noteChangedFiles(this.workspace, run, changed);
    this.copies.removeAll();
  }

  private folderOf(index: number): string {
    return this.copies.within(String(index)).dir;
  }
}
