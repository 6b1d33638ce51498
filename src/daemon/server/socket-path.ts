import { randomBytes } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A socket's address holds 104 bytes on macOS and 108 on Linux, and a longer path is cut off in silence. */
const MAX_PATH_BYTES = 100;

/** A name that no other daemon has had: in `folder` if that is short enough, else among the temporary files. */
export function newSocketPath(folder: string): string {
  const name = `keepgreen-${randomBytes(8).toString('hex')}`;
  if (process.platform === 'win32') return `\\\\.\\pipe\\${name}`;
  const paths = [folder, tmpdir()].map((dir) => join(dir, `${name}.sock`));
  return paths.find((path) => Buffer.byteLength(path) <= MAX_PATH_BYTES) ?? `/tmp/${name}.sock`;
}
