// A task is one turn of a transcript, laid on the commit that it began from.

import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { z } from 'zod';
import type { Checkout, FileChange } from '../checkout.ts';
import { applyEdit, type RecordedEdit } from './transcript.ts';

const taskSchema = z.object({ transcript: z.string(), turn: z.coerce.number(), base: z.string() });
export type Task = z.infer<typeof taskSchema>;

export interface Step {
  edits: { path: string; edit: RecordedEdit }[];
  /** Every file that the task has touched so far, as it is after this step. */
  files: FileChange[];
}

/** From a table with tabs, whose first line names the columns. */
export function readTasks(file: string): Task[] {
  const [head = [], ...rows] = readFileSync(file, 'utf8')
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split('\t'));
  return rows.map((row) => taskSchema.parse(Object.fromEntries(head.map((name, index) => [name, row[index]]))));
}

export function nameOf({ transcript, turn }: Task): string {
  return `${transcript}#${turn}`;
}

/** `source` is a folder, or else a revision of the repository. */
export function loadTranscript(checkout: Checkout, source: string, { transcript }: Task): string {
  return existsSync(source)
    ? readFileSync(join(source, transcript), 'utf8')
    : checkout.git(['-C', checkout.original, 'cat-file', 'blob', `${source}:${transcript}`]);
}

/** The steps that edit `wanted` files, worked out on the checkout as it is. Nothing if an edit does not apply. */
export function planSteps(checkout: Checkout, recorded: RecordedEdit[][], wanted: RegExp): Step[] | undefined {
  const texts = new Map<string, string>();
  const steps: Step[] = [];
  for (const calls of recorded) {
    const edits = calls
      .map((edit) => ({ path: pathIn(checkout, edit), edit }))
      .filter(({ path }) => wanted.test(path) && !path.startsWith('../'));
    if (!applyEdits(checkout, edits, texts)) return undefined;
    if (edits.length > 0) steps.push({ edits, files: [...texts].map(([path, content]) => ({ path, content })) });
  }
  return steps;
}

/** Tries the edits in memory, in `texts`, and tells whether all of them apply. */
export function applyEdits(checkout: Checkout, edits: Step['edits'], texts = new Map<string, string>()): boolean {
  for (const { path, edit } of edits) {
    const after = applyEdit(edit, texts.get(path) ?? checkout.read(path));
    if (after === undefined) return false;
    texts.set(path, after);
  }
  return true;
}

/** A transcript does not name its repository's top: it is the nearest folder from which the path begins as ours do. */
function pathIn({ dir }: Checkout, { cwd, input }: RecordedEdit): string {
  const file = posix.resolve(cwd, input.file_path);
  const paths = cwd.split('/').map((_, up) => posix.relative(posix.join(cwd, '../'.repeat(up)), file));
  const isOurs = (path: string): boolean => !path.startsWith('../') && existsSync(join(dir, path.replace(/\/.*/, '')));
  return paths.find(isOurs) ?? posix.relative(cwd, file);
}
