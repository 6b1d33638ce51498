// Loaded by the thin client too, so it imports nothing heavy.

import type { Environment } from './process.ts';

/** What we read or extend, and Windows or its users may spell otherwise. The tests get other names as they came. */
const READ_BY_NAME = /^(PATH|PYTHONPATH|NODE_OPTIONS|CI|HOME|USERPROFILE|LOCALAPPDATA|TEMP|TMP|KEEPGREEN_.*)$/i;

/**
 * On Windows `Path` and `PATH` are one variable, but in a copy of `process.env` they are two. This gives ours in capitals.
 * Of two spellings the one in capitals wins, as it does when Node starts a program.
 */
export function withCapitalNames(env: Environment, platform: NodeJS.Platform = process.platform): Environment {
  if (platform !== 'win32') return env;
  return Object.fromEntries(
    Object.entries(env).map(([name, value]) =>
      READ_BY_NAME.test(name) ? [name.toUpperCase(), env[name.toUpperCase()] ?? value] : [name, value],
    ),
  );
}
