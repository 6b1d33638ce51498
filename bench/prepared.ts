// A prepared clone is a repository whose dependencies the caller has installed. No benchmark installs or builds one.

import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { USER_ENV } from './trial/shell.ts';

/** The clone of `OWNER/NAME` is the folder `OWNER+NAME`, or else `NAME`. */
export function cloneOf(repository: string, clones: string): string {
  const [full, short] = [join(clones, repository.replace('/', '+')), join(clones, basename(repository))];
  return existsSync(full) || !existsSync(short) ? full : short;
}

/** The caller's variables, as the shell script `CLONE.env` leaves them if there is one. */
export function environmentFor(clone: string): NodeJS.ProcessEnv {
  const script = `${clone}.env`;
  if (!existsSync(script)) return USER_ENV;
  const printing = 'set -a; . "$1" >&2; exec "$2" -p "JSON.stringify(process.env)"';
  const json = execFileSync('sh', ['-c', printing, 'sh', script, process.execPath], {
    env: USER_ENV,
    encoding: 'utf8',
  });
  return JSON.parse(json);
}
