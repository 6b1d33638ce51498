// Any bytes become text and come back the same, so an edit changes only what it matched.

import { isUtf8 } from 'node:buffer';
import { excerpt } from '../system/excerpt.ts';
import { Rejection } from '../system/rejection.ts';

interface Encoding {
  decode(bytes: Buffer): string;
  encode(text: string): Buffer;
}

/** Passes the text of a file through `edit`, and keeps its encoding and its BOM. */
export function editText(bytes: Buffer, edit: (text: string) => string): Buffer {
  const { decode, encode } = encodingOf(bytes);
  const text = decode(bytes);
  if (!text.startsWith(BOM)) return encode(edit(text));
  const body = text.slice(1);
  // An edit that quotes the BOM must not add a second one.
  return encode(BOM + (body.startsWith(BOM) ? edit(body) : withoutBom(edit(body))));
}

export function withoutBom(text: string): string {
  return text.startsWith(BOM) ? text.slice(1) : text;
}

/** Git's test: a NUL near the start. */
export function isBinary(bytes: Buffer | undefined): boolean {
  return bytes?.subarray(0, 8000).includes(0) ?? false;
}

const BOM = '\uFEFF';
const UTF8_CHARACTER =
  /[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]|\xed[\x80-\x9f])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2}/;
const STRAY_BYTE_BASE = 0xdc00;

const utf8: Encoding = { decode: (bytes) => bytes.toString(), encode: (text) => Buffer.from(text) };

const utf16: Encoding = {
  decode: (bytes) => bytes.toString('utf16le'),
  encode: (text) => Buffer.from(text, 'utf16le'),
};

const latin1: Encoding = {
  decode: (bytes) => bytes.toString('latin1'),
  encode(text) {
    const foreign = /[\u{100}-\u{10ffff}]/u.exec(text)?.[0];
    if (foreign) throw new Rejection(`the file is not UTF-8, and cannot hold ${excerpt(foreign)}.`);
    return Buffer.from(text, 'latin1');
  },
};

/** UTF-8 with stray bytes. Each stands in the text as a lone surrogate, which no request can hold. */
const damagedUtf8: Encoding = {
  decode: (bytes) =>
    bytes
      .toString('latin1')
      .replace(new RegExp(`${UTF8_CHARACTER.source}|[\\x80-\\xff]`, 'g'), (run) =>
        run.length > 1
          ? Buffer.from(run, 'latin1').toString()
          : String.fromCharCode(STRAY_BYTE_BASE + run.charCodeAt(0)),
      ),
  encode: (text) =>
    Buffer.from(
      text.replace(/(\p{Surrogate})|\P{ASCII}/gu, (char, stray: string | undefined) =>
        stray ? String.fromCharCode(stray.charCodeAt(0) - STRAY_BYTE_BASE) : Buffer.from(char).toString('latin1'),
      ),
      'latin1',
    ),
};

function encodingOf(bytes: Buffer): Encoding {
  if (isUtf8(bytes)) return utf8;
  if (bytes[0] === 0xff && bytes[1] === 0xfe && bytes.length % 2 === 0) return utf16;
  return UTF8_CHARACTER.test(bytes.toString('latin1')) ? damagedUtf8 : latin1;
}
