// pi draws an edit from a reading of its own, which races with our write.

import { readFile, stat } from 'node:fs/promises';
import { structuredPatch } from 'diff';
import type { Context } from '../../sessions/context.ts';
import { contentOf, type Entry, isFileChange } from '../../workspace/entry.ts';

const CONTEXT_LINES = 4;
const MAX_EDIT_LENGTH = 2000;
const MAX_PREVIEW_BYTES = 4 * 1024 ** 2;

/** Reads as pi has just begun to, and so ends after it. pi takes no diff from a result that is an error, as a revert is. */
export async function letPreviewRead(path: string): Promise<void> {
  const stats = await stat(path).catch(() => undefined);
  if (stats?.isFile() && stats.size < MAX_PREVIEW_BYTES) await readFile(path).catch(() => {});
}

/** What a staged call did, as the `details` of pi's own edit tool. */
export function previewOf({ blobs, calls, session }: Context, callId: string): { diff: string } | undefined {
  const file = calls.find(session.id, callId)?.files.find(isFileChange);
  const textOf = (entry: Entry): string => contentOf(blobs, entry)?.toString().replaceAll('\r\n', '\n') ?? '';
  const diff = file && numberedDiff(textOf(file.before), textOf(file.after));
  return diff ? { diff } : undefined;
}

export function numberedDiff(before: string, after: string): string | undefined {
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_EDIT_LENGTH };
  const width = String(Math.max(before.split('\n').length, after.split('\n').length)).length;
  const hunks = structuredPatch('', '', before, after, '', '', options)?.hunks.map(({ lines, oldStart, newStart }) => {
    const next = { old: oldStart, new: newStart };
    const rows = lines.flatMap((line) => {
      const sign = line.charAt(0);
      if (sign === '\\') return [];
      const number = sign === '+' ? next.new : next.old;
      if (sign !== '+') next.old++;
      if (sign !== '-') next.new++;
      return `${sign}${String(number).padStart(width)} ${line.slice(1)}`;
    });
    return rows.join('\n');
  });
  return hunks?.join(`\n${' '.repeat(width + 2)}...\n`);
}
