// The JSON shapes of a request, and what to say when one is malformed.

import { z } from 'zod';
import { excerpt } from '../system/excerpt.ts';
import { parseJsonInput } from '../system/json-input.ts';
import { Rejection } from '../system/rejection.ts';
import type { Dialect, Entry, Request } from './request.ts';

type Fields = Record<string, unknown>;

/** `where` names the request in a rejection. */
export function parseShape(value: unknown, where: string): Request {
  const { path: piPath, file_path: claudePath, ...fields } = check(object, value, where);
  if (piPath !== undefined && claudePath !== undefined && piPath !== claudePath) {
    throw new Rejection(`${where}: path and file_path differ. Give one.`);
  }
  const { path } = check(target, { path: piPath ?? claudePath }, where);
  if (fields.delete !== undefined) {
    check(deletion, fields, where);
    return { kind: 'delete', path };
  }
  if (fields.content !== undefined) return { kind: 'write', path, ...check(writing, fields, where) };
  return { kind: 'replace', path, ...parseEntries(fields, where) };
}

const expecting = (what: string): { error(issue: { input?: unknown }): string } => ({
  error: ({ input }) => (input === undefined ? 'is missing' : `must be ${what}`),
});

const object = z.record(z.string(), z.unknown(), expecting('an object'));
const list = z.array(z.unknown(), expecting('an array'));
const flag = z.boolean(expecting('true or false')).nullish();
// Half a surrogate pair has no bytes of its own, and could match half a character.
const text = z.string(expecting('a string')).refine((value) => !/\p{Surrogate}/u.test(value), 'is not valid Unicode');
const target = z.object({ path: text.min(1, 'is empty').refine((path) => !path.includes('\0'), 'holds a NUL') });
const deletion = z.strictObject({ delete: z.literal(true, expecting('true')) });
const writing = z.strictObject({ content: text });

const ENTRY: Record<Dialect, z.ZodType<Entry>> = {
  oldText: z
    .strictObject({ oldText: text, newText: text, replaceAll: flag })
    .transform((entry) => ({ find: entry.oldText, put: entry.newText, everywhere: entry.replaceAll ?? false })),
  old_string: z
    .strictObject({ old_string: text, new_string: text, replace_all: flag })
    .transform((entry) => ({ find: entry.old_string, put: entry.new_string, everywhere: entry.replace_all ?? false })),
};

function parseEntries({ edits = [], ...inline }: Fields, where: string): { dialect: Dialect; entries: Entry[] } {
  // Some models send pi's `edits` as a string of JSON, or one more entry beside it.
  const listed = typeof edits === 'string' ? parseJsonInput(edits, `${where}: edits`) : edits;
  const items = check(list, listed, `${where}: edits`).map((item, index) => {
    const place = `${where}, entry ${index + 1}`;
    return { place, fields: check(object, item, place) };
  });
  if (Object.values(inline).some((value) => value !== undefined)) items.push({ place: where, fields: inline });
  const first = items[0]?.fields;
  if (!first) throw new Rejection(`${where} has nothing to do. Give oldText and newText, edits, content or delete.`);
  const dialect = 'old_string' in first || 'new_string' in first ? 'old_string' : 'oldText';
  return { dialect, entries: items.map(({ place, fields }) => check(ENTRY[dialect], fields, place)) };
}

function check<T>(schema: z.ZodType<T>, value: unknown, where: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues.map((issue) => {
    if (issue.code === 'unrecognized_keys') return `unexpected key ${excerpt(issue.keys[0] ?? '', 30)}`;
    return [...issue.path, issue.message].join(' ');
  });
  const isAboutWhole = /^(must|is) /.test(faults[0] ?? '');
  throw new Rejection(`${where}${isAboutWhole ? '' : ':'} ${faults.join('; ')}.`);
}
