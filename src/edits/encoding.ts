// Any bytes become text and come back the same, so an edit changes only what it matched.

import { isUtf8 } from 'node:buffer';
import { excerpt } from '../system/excerpt.ts';
import { Rejection } from '../system/rejection.ts';

/** The texts of a request: those that it looks for in the file, and those that it brings. */
export interface Texts {
  quoted: readonly string[];
  added: readonly string[];
}

const BOM = '\uFEFF';
const NOT_ASCII = /[^\p{ASCII}\uFEFF]/u;
const NOT_LATIN1 = /[\u{100}-\u{10ffff}]/u;
const DECLARED_ENCODING = /^(?:.*\n)?.*?(?:coding|charset)[:=]\s*["']?([\w-]+)/;
const LATIN1_NAME = /^(?:(?:iso-)?latin[-_]?1|iso[-_]?8859[-_]1|(?:cp|windows-)1252)$/i;
/** What Western text lacks: control codes, UTF-8's accents, and high bytes in a row, but for two within a word. */
const NOT_WESTERN = /[\x80-\x9f]|[\xc2\xc3][\xa0-\xbf]|[\xa0-\xff]{3}|(?<![A-Za-z])[\xa0-\xff]{2}(?![A-Za-z])/;

/** Passes the text of a file through `edit`, and keeps its encoding and its BOM. */
export function editText(bytes: Buffer, texts: Texts, edit: (text: string) => string): Buffer {
  const encoding = encodingOf(bytes);
  const text = bytes.toString(encoding);
  if (encoding === 'latin1') refuseForeignText(text, texts);
  if (!text.startsWith(BOM)) return Buffer.from(edit(text), encoding);
  const body = text.slice(1);
  // An edit that quotes the BOM must not add a second one.
  return Buffer.from(BOM + (body.startsWith(BOM) ? edit(body) : withoutBom(edit(body))), encoding);
}

export function withoutBom(text: string): string {
  return text.startsWith(BOM) ? text.slice(1) : text;
}

/** Git's test: a NUL near the start. */
export function isBinary(bytes: Buffer | undefined): boolean {
  return bytes?.subarray(0, 8000).includes(0) ?? false;
}

/** Latin-1 has a character for every byte, so it also carries the files whose encoding is not known. */
function encodingOf(bytes: Buffer): BufferEncoding {
  if (isUtf8(bytes)) return 'utf8';
  return bytes[0] === 0xff && bytes[1] === 0xfe && bytes.length % 2 === 0 ? 'utf16le' : 'latin1';
}

function refuseForeignText(text: string, { quoted, added }: Texts): void {
  const first = (pattern: RegExp, texts: readonly string[]): string | undefined => pattern.exec(texts.join(''))?.[0];
  const unplaced = first(NOT_ASCII, [...quoted, ...added]);
  if (unplaced && !isLatin1(text, quoted)) {
    throw new Rejection(
      `the file is not UTF-8 and its encoding is not known, so ${excerpt(unplaced)} cannot be matched or written. Keep to ASCII, or convert the file.`,
    );
  }
  const foreign = first(NOT_LATIN1, added);
  if (foreign) throw new Rejection(`the file is not UTF-8, and cannot hold ${excerpt(foreign)}.`);
}

/** The file says so, or the request quotes its accents as Latin-1 has them, or it has only Western words. */
function isLatin1(text: string, quoted: readonly string[]): boolean {
  const declared = DECLARED_ENCODING.exec(text.slice(0, 400))?.[1];
  if (declared) return LATIN1_NAME.test(declared);
  const accented = quoted
    .flatMap((quote) => quote.split(/\r?\n/))
    .find((line) => NOT_ASCII.test(line) && /\w/.test(line));
  return (accented !== undefined && text.includes(accented)) || !NOT_WESTERN.test(text);
}
