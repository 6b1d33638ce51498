import { basename } from 'node:path';
import { structuredPatch } from 'diff';
import { decodeText } from '../edits/encoding.ts';
import { isDotenvName, parseDotenv } from '../system/dotenv.ts';
import type { Mask } from '../system/masking.ts';
import { holdsPrivateKey } from '../system/secret-files.ts';
import type { Entry } from '../workspace/entry.ts';
import type { Style } from './paint.ts';

/** Past this many changed lines, finding the shortest diff takes seconds. */
const MAX_EDIT_LENGTH = 2000;
/** Mixed case is more likely the last line of a key, which ends in `=`. */
const VARIABLE = /^([A-Z_][A-Z\d_]*|[a-z_][a-z\d_.]*)$/;
const SIGN_STYLES: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan' };

export interface Line {
  text: string;
  style?: Style;
}

/** A file before or after a change. */
export interface Side {
  entry: Entry;
  content?: Buffer;
}

export interface Secrecy {
  /** Absent if nothing of the file may be quoted. */
  mask?: Mask;
  /** Where the new bytes lie, if they are on the shelf: a person must be able to get what is not shown. */
  storedAt?: string;
}

/** A unified diff of one file, in which control codes are spelled out. */
export function describeDiff(path: string, before: Side, after: Side, { mask, storedAt }: Secrecy): Line[] {
  const nameOf = ({ entry }: Side): string => (entry.kind === 'absent' ? '/dev/null' : path);
  const heads = [`--- ${nameOf(before)}`, `+++ ${nameOf(after)}`];
  const isQuoted = mask && ![before, after].some((side) => holdsPrivateKey(textOf(side)));
  const content = isQuoted
    ? describeContent(before, after).map((line) => mask(line))
    : describeHidden(path, before, after, storedAt);
  const body = [...describeKinds(before.entry, after.entry), ...content];
  return [
    ...heads.map((text): Line => ({ text, style: 'bold' })),
    ...body.map((text) => ({ text: spellOutCodes(text), style: SIGN_STYLES[text.charAt(0)] })),
  ];
}

function describeKinds(before: Entry, after: Entry): string[] {
  if (before.kind === 'link' || after.kind === 'link') return [`(${before.kind}, then ${after.kind})`];
  if (before.kind !== 'file' || after.kind !== 'file' || before.mode === after.mode) return [];
  return [`(mode ${before.mode.toString(8)}, then ${after.mode.toString(8)})`];
}

/** Of a `.env` file, the names of the variables that changed. */
function describeHidden(path: string, before: Side, after: Side, storedAt: string | undefined): string[] {
  const isKnown = [before, after].every(({ entry, content }) => content || entry.kind === 'absent');
  const [old = {}, next = {}] =
    isKnown && isDotenvName(basename(path)) ? [before, after].map(textOf).map(parseDotenv) : [];
  const only = (sign: string, own: Record<string, string>, other: Record<string, string>): string[] =>
    Object.keys(own).flatMap((name) =>
      own[name] !== other[name] && VARIABLE.test(name) ? `${sign}${name}=[hidden]` : [],
    );
  const where = storedAt ? `; a person can read the new version in ${storedAt}` : '';
  return [`(not shown, as the file may hold secrets${where})`, ...only('-', old, next), ...only('+', next, old)];
}

function textOf({ content }: Side): string {
  return content ? (decodeText(content) ?? content.toString()) : '';
}

function describeContent(before: Side, after: Side): string[] {
  const sides = [before, after];
  if (sides.some(({ entry }) => entry.kind === 'uncopied')) return ['(no copy was kept)'];
  if (sides.some((side) => textOf(side).includes('\0')))
    return [`(binary: ${before.content?.length ?? 0} bytes, then ${after.content?.length ?? 0})`];
  const lines = describeHunks(textOf(before), textOf(after));
  // A carriage return is worth showing only where the change may be about it.
  const isCrlf = sides.every((side) => !side.content || textOf(side).includes('\r\n'));
  return isCrlf ? lines.map((line) => line.replace(/\r$/, '')) : lines;
}

function describeHunks(old: string, next: string): string[] {
  const patch = structuredPatch('', '', old, next, '', '', { context: 3, maxEditLength: MAX_EDIT_LENGTH });
  if (!patch) return describeReplacement(old, next);
  return patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
    ...lines,
  ]);
}

function describeReplacement(old: string, next: string): string[] {
  const signed = (sign: string, text: string): string[] =>
    (text ? text.replace(/\n$/, '').split('\n') : []).map((line) => sign + line);
  const [removed, added] = [signed('-', old), signed('+', next)];
  return [`@@ -${range(1, removed.length)} +${range(1, added.length)} @@`, ...removed, ...added];
}

function range(start: number, length: number): string {
  return `${length === 0 ? start - 1 : start},${length}`;
}

function spellOutCodes(text: string): string {
  return text.replace(/(?!\t)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (code) => `\\u{${code.codePointAt(0)?.toString(16)}}`);
}
