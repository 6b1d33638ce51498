// UTF-8, and UTF-16 with a BOM, are text. No other encoding is guessed: such a file is edited as bytes, in ASCII.

import { isUtf8 } from 'node:buffer';
import { excerpt } from '../system/excerpt.ts';
import { Rejection } from '../system/rejection.ts';

const BOM = '\uFEFF';
const NOT_ASCII = /[^\p{ASCII}\uFEFF]/u;
const UNKNOWN = 'the file is not UTF-8 and its encoding is not known';
/** What may be one character: in GB18030; in Shift_JIS, GBK or Big5; a shifted stretch of ISO-2022. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: ISO-2022 shifts with control codes.
const WIDE_CHARACTER = /[\x80-\xff](?:\d[\x80-\xff]\d|[\x40-\x7e])?|\x1b\$[^\x1b]*/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: as above.
const ISO_2022 = /\x1b\$[@AB(]/;
/** ASCII letters as UTF-16 and UTF-32 have them. */
const PADDED_LETTERS = /(?:[ -~]\0{1,3}){4}/;

/** Passes the text of a file through `edit`, and keeps its encoding and its BOM. `texts` are all that the request holds. */
export function editText(bytes: Buffer, texts: readonly string[], edit: (text: string) => string): Buffer {
  const text = decodeText(bytes);
  if (text === undefined) return editBytes(bytes, texts, edit);
  if (!text.startsWith(BOM)) return Buffer.from(edit(text));
  const body = text.slice(1);
  // An edit that quotes the BOM must not add a second one.
  const edited = BOM + (body.startsWith(BOM) ? edit(body) : withoutBom(edit(body)));
  const order = byteOrderOf(bytes);
  return order ? inOrder(Buffer.from(edited, 'utf16le'), order) : Buffer.from(edited);
}

/** With its BOM. Nothing for a file that is not text. */
export function decodeText(bytes: Buffer): string | undefined {
  const order = byteOrderOf(bytes);
  if (order) return inOrder(bytes, order).toString('utf16le');
  // These pass for UTF-8 as long as none of their bytes is high.
  const text = isUtf8(bytes) ? bytes.toString() : undefined;
  return text === undefined || ISO_2022.test(text) || isPadded(text) ? undefined : text;
}

export function withoutBom(text: string): string {
  return text.startsWith(BOM) ? text.slice(1) : text;
}

/** Git's test: a NUL near the start. */
export function isBinary(bytes: Buffer | undefined): boolean {
  return bytes?.subarray(0, 8000).includes(0) ?? false;
}

/** Of UTF-16. The BOM of UTF-32 starts the same way. */
function byteOrderOf(bytes: Buffer): 'little' | 'big' | undefined {
  const start = bytes.subarray(0, 4).toString('hex');
  if (bytes.length % 2 !== 0 || start === 'fffe0000') return undefined;
  return start.startsWith('fffe') ? 'little' : start.startsWith('feff') ? 'big' : undefined;
}

function inOrder(bytes: Buffer, order: 'little' | 'big'): Buffer {
  return order === 'big' ? Buffer.from(bytes).swap16() : bytes;
}

function isPadded(text: string): boolean {
  return PADDED_LETTERS.test(text.slice(0, 200));
}

function editBytes(bytes: Buffer, texts: readonly string[], edit: (text: string) => string): Buffer {
  // One character for each byte, whatever it means.
  const old = bytes.toString('latin1');
  if (isPadded(old)) throw new Rejection(`${UNKNOWN}: its letters take several bytes each. Convert the file.`);
  const foreign = NOT_ASCII.exec(texts.join(''))?.[0];
  if (foreign)
    throw new Rejection(
      `${UNKNOWN}, so ${excerpt(foreign)} cannot be matched or written. Keep to ASCII, or convert the file.`,
    );
  const next = edit(old);
  if (next.includes(BOM) || !keepsWideCharacters(old, next))
    throw new Rejection(`${UNKNOWN}, and the edit changes a byte that may be half of a character. Convert the file.`);
  return Buffer.from(next, 'latin1');
}

function keepsWideCharacters(old: string, next: string): boolean {
  const [before, after] = [old.match(WIDE_CHARACTER) ?? [], next.match(WIDE_CHARACTER) ?? []];
  return before.length === after.length && before.every((wide, index) => after[index]?.startsWith(wide));
}
