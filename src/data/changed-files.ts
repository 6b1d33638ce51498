// Remembers the SQLite files that a run has changed, until the person has said how the suite is to run.

import { z } from 'zod';
import type { ChangedDatabase } from '../model/findings.ts';
import { digest } from '../system/digest.ts';
import type { Store } from '../workspace/state/store.ts';
import type { DataProject } from './project.ts';

const NAME = 'changed-databases.json';

const notesSchema = z.array(
  z.object({ run: z.string(), path: z.string(), isRestored: z.boolean(), otherVersion: z.string() }),
);

export function findChangedFiles(store: Store, project: DataProject): ChangedDatabase[] {
  return (store.read(NAME, notesSchema) ?? []).filter(
    ({ run, path, isRestored }) => run === runKey(project) && (!isRestored || project.exists(path)),
  );
}

export function noteChangedFiles(store: Store, run: string, files: readonly ChangedDatabase[]): void {
  if (files.length > 0)
    store.write(NAME, [...files.map((file) => ({ ...file, run })), ...(store.read(NAME, notesSchema) ?? [])]);
}

export function forgetChangedFiles(store: Store): void {
  store.remove(NAME);
}

/** With another `env`, the suite gets another try. */
export function runKey({ root, runner, given }: DataProject): string {
  return digest(JSON.stringify([root, runner, given]));
}
