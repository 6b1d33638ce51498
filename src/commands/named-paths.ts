import { posix } from 'node:path';
import { type Args, operands } from './options.ts';

const MAX_PATH_LENGTH = 1024;

/** The path that `word` would name if it were one, seen from `folder`. A leading `~` is left for the caller. */
export function namedPath(word: string, folder: string): string | undefined {
  const text = word.replace(/^(--[\w-]+|of)=/, '');
  if (text.length > MAX_PATH_LENGTH || /^$|^-|^[;+]$|^\/dev\/|^\w+:\/\/|\{\}|[\n\0]/.test(text)) return undefined;
  const path = /^(\/|~(\/|$)|[A-Za-z]:[\\/])/.test(text) ? posix.normalize(text) : posix.join(folder, text);
  return path.length > MAX_PATH_LENGTH ? undefined : path.replace(/(?<=.)\/$/, '');
}

/** Where a shell is after `cd` with `args`. Where only the shell can tell, it is taken to stay. */
export function folderAfterCd(args: Args, folder: string): string {
  const [target = '~'] = operands(args);
  return /[$`*?]/.test(target) ? folder : (namedPath(target, folder) ?? folder);
}
