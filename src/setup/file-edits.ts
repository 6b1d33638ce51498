// Puts splices into files and takes them out. A backup holds what was there, so that `uninstall` leaves nothing behind.

import { isUtf8 } from 'node:buffer';
import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';
import type { Splice, SpliceState } from '../harnesses/harness.ts';
import type { Context } from '../sessions/context.ts';
import { digest } from '../system/digest.ts';
import { ifPresent, messageOf } from '../system/errors.ts';
import { ancestors } from '../system/paths.ts';
import { Rejection } from '../system/rejection.ts';
import { ABSENT, type Entry, readEntry } from '../workspace/entry.ts';
import { locate } from '../workspace/root.ts';
import { writeFiles } from '../workspace/writing/disk.ts';

export interface FileEdit {
  action: 'add' | 'update' | 'remove';
  splice: Splice;
}

const backupSchema = z.object({
  /** Absent if we made the file. */
  original: z.string().optional(),
  /** Deepest first. */
  madeFolders: z.array(z.string()),
});
type Backup = z.infer<typeof backupSchema>;

const NEW_FILE_MODE = 0o644;

/** Throws a `Rejection` if the file is broken, as all of these do. */
export function stateOf(splice: Splice): SpliceState {
  return onFile(splice, (text = '') => splice.stateIn(text));
}

export function callsDependency(splice: Splice): boolean {
  return onFile(splice, (text = '') => splice.callsDependency(text));
}

export function editsToAdd(splice: Splice): FileEdit[] {
  const state = stateOf(splice);
  return state === 'current' ? [] : [{ action: state === 'absent' ? 'add' : 'update', splice }];
}

export function editsToRemove(splice: Splice): FileEdit[] {
  return stateOf(splice) === 'absent' ? [] : [{ action: 'remove', splice }];
}

/** Fails as `makeEdit` would, and writes nothing. */
export function rehearseEdit(edit: FileEdit): void {
  onFile(edit.splice, (text = '', path) => {
    textAfter(edit, text, '');
    fs.accessSync(ancestors(path).find(fs.existsSync) ?? path, fs.constants.W_OK);
  });
}

/** Reads the file anew, since it may have changed while the person read the plan. */
export function makeEdit(context: Context, edit: FileEdit): void {
  const { action, splice } = edit;
  onFile(splice, (text, path) => {
    const name = `receipts/${digest(JSON.stringify([path, splice.summary]))}.json`;
    if (action === 'add') context.home.write(name, backupOf(path, text));
    const { original, madeFolders = [] } = context.home.read(name, backupSchema) ?? {};
    const next = textAfter(edit, text ?? '', original ?? '');
    writeText(context, path, next === '' && original === undefined ? undefined : next);
    if (action !== 'remove') return;
    for (const dir of madeFolders) if (ifPresent(() => fs.readdirSync(dir))?.length === 0) fs.rmdirSync(dir);
    context.home.remove(name);
  });
}

function textAfter({ action, splice }: FileEdit, text: string, original: string): string {
  const without = splice.removeFrom(text, original);
  return action === 'remove' ? without : splice.addTo(without);
}

function backupOf(path: string, original: string | undefined): Backup {
  return { original, madeFolders: ancestors(dirname(path)).filter((dir) => !fs.existsSync(dir)) };
}

/** `work` gets the real path, so that a link to the file stays a link. */
function onFile<T>(splice: Splice, work: (text: string | undefined, path: string) => T): T {
  try {
    const path = locate(splice.path);
    const bytes = fs.existsSync(path) ? fs.readFileSync(path) : undefined;
    if (bytes && !isUtf8(bytes)) throw new Error('it is not UTF-8');
    return work(bytes?.toString(), path);
  } catch (error) {
    throw new Rejection(`${splice.path}: ${messageOf(error)}. The file is left as it is.`);
  }
}

/** Deletes the file if there is no text. */
export function writeText({ blobs }: Context, path: string, text: string | undefined): void {
  const before = readEntry(blobs, path);
  const mode = before.kind === 'file' ? before.mode : NEW_FILE_MODE;
  const after: Entry = text === undefined ? ABSENT : { kind: 'file', hash: blobs.put(text), mode };
  writeFiles(blobs, [{ path, before, after }]);
}
