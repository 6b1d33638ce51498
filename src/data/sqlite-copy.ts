// Copies a SQLite database with its journals, and puts it back.

import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ifPresent } from '../system/errors.ts';

/** The `-shm` file is only an index of the `-wal`, and changes with every read. */
const ENDINGS = ['', '-wal', '-journal'];
const INDEX_HEADER_BYTES = 136;
const CHUNK_BYTES = 1024 * 1024;
const TRIES = 5;

/** Changes with every write to the database. An empty journal counts as none. */
export function stampOfDatabase(path: string): string {
  const stats = ENDINGS.map((ending) => fs.statSync(path + ending, { bigint: true, throwIfNoEntry: false }));
  return stats.map((one) => (one?.size ? `${one.ino}:${one.size}:${one.mtimeNs}` : '')).join(' ');
}

/** Gives the stamp of what was copied. A copy that a server wrote into is made again. */
export function copyDatabase(path: string, folder: string): string {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (let tries = 1; ; tries++) {
    const stamp = stampOfDatabase(path);
    for (const ending of ENDINGS) {
      const copy = copyIn(folder, path) + ending;
      fs.rmSync(copy, { force: true });
      ifPresent(() => fs.copyFileSync(path + ending, copy, fs.constants.COPYFILE_FICLONE));
    }
    if (stampOfDatabase(path) === stamp) return stamp;
    if (tries === TRIES) throw new Error(`${basename(path)} is written all the time`);
  }
}

export function copyIn(folder: string, path: string): string {
  return join(folder, basename(path));
}

export function equalsCopy(path: string, folder: string): boolean {
  return ENDINGS.every((ending) => haveSameBytes(path + ending, copyIn(folder, path) + ending));
}

/** Writes into the files that are there, so that a server which has them open sees the rows of `copy`. */
export function overwriteDatabase(path: string, copy: string): void {
  fs.mkdirSync(dirname(path), { recursive: true });
  for (const ending of ENDINGS) {
    if (fs.existsSync(copy + ending)) fs.copyFileSync(copy + ending, path + ending);
    else ifPresent(() => fs.truncateSync(path + ending));
  }
  // With a blank header, the next reader rebuilds the index. Shortening the file would crash one that has it mapped.
  ifPresent(() => fs.writeFileSync(`${path}-shm`, Buffer.alloc(INDEX_HEADER_BYTES), { flag: 'r+' }));
}

function haveSameBytes(a: string, b: string): boolean {
  const [size = 0, otherSize = 0] = [a, b].map((path) => fs.statSync(path, { throwIfNoEntry: false })?.size);
  if (size === 0 || size !== otherSize) return size === otherSize;
  const [first, second] = [fs.openSync(a, 'r'), fs.openSync(b, 'r')];
  const next = (file: number): Buffer => {
    const bytes = Buffer.allocUnsafe(CHUNK_BYTES);
    return bytes.subarray(0, fs.readSync(file, bytes));
  };
  try {
    for (let at = 0; at < size; at += CHUNK_BYTES) if (!next(first).equals(next(second))) return false;
    return true;
  } finally {
    for (const file of [first, second]) fs.closeSync(file);
  }
}
