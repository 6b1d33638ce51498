// A file name need not be UTF-8. Such a name is held with each high byte as a lone surrogate, which JSON can store.

import { isUtf8 } from 'node:buffer';
import { readdirSync } from 'node:fs';

const ESCAPE_BASE = 0xdc00;
const ESCAPED_BYTE = /([\udc80-\udcff])/u;

export function listNames(dir: string): string[] {
  const names = readdirSync(native(dir));
  if (!names.some((name) => name.includes('\ufffd'))) return names;
  return readdirSync(native(dir), 'buffer').map((name) =>
    isUtf8(name)
      ? name.toString()
      : String.fromCharCode(...[...name].map((byte) => (byte < 0x80 ? byte : ESCAPE_BASE + byte))),
  );
}

/** `path` as the file system takes it. */
export function native(path: string): string | Buffer {
  if (!ESCAPED_BYTE.test(path)) return path;
  const bytesOf = (part: string): Buffer =>
    ESCAPED_BYTE.test(part) ? Buffer.of(part.charCodeAt(0) - ESCAPE_BASE) : Buffer.from(part);
  return Buffer.concat(path.split(ESCAPED_BYTE).map(bytesOf));
}
