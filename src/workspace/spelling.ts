// macOS and Windows find `price.js` under `Price.js` too. A change names a file in one way only: as its folder lists it.

import { lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt } from '../system/errors.ts';
import { listNames, native } from './native-path.ts';

/** There, one call gives the spelling of a whole path. On Linux it gives back what it was given. */
const REALPATH_SPELLS = process.platform === 'darwin' || process.platform === 'win32';

/** `path` in the case that the disk has it in. One that does not exist stays as it is. */
export function spellingOnDisk(path: string): string {
  const [dir, name] = [dirname(path), basename(path)];
  if (dir === path) return path;
  const otherName = name.replace(/\p{Lu}|\p{Ll}/u, otherCase);
  if (otherName === name) return join(spellingOnDisk(dir), name);
  if (!exists(join(dir, otherName)) || !exists(path)) return path;
  if (REALPATH_SPELLS && attempt(() => realpathSync.native(native(path))) === path) return path;
  const names = attempt(() => listNames(dir)) ?? [];
  const listed = names.includes(name) ? name : names.find((one) => one.toLowerCase() === name.toLowerCase());
  return join(spellingOnDisk(dir), listed ?? name);
}

function otherCase(letter: string): string {
  return letter === letter.toUpperCase() ? letter.toLowerCase() : letter.toUpperCase();
}

function exists(path: string): boolean {
  return attempt(() => lstatSync(native(path), { throwIfNoEntry: false })) !== undefined;
}
