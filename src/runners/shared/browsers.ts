// The tools of browser and end-to-end suites. They need a running application, and mostly its database.

import { innermost, programIndex, programOf, roleOf } from '../../commands/programs.ts';
import { parseScript } from '../../commands/syntax.ts';

export function browserToolOf(argv: readonly string[]): string | undefined {
  const call = innermost(argv.slice(programIndex(argv)));
  return roleOf(call) === 'browser' ? programOf(call) : undefined;
}

/** Those that the lines of a script or a recipe call. */
export function browserToolsIn(script: string): string[] {
  const calls = script.split('\n').flatMap((line) => parseScript(line.replace(/^[\w@/ :-]+: /, '')).commands);
  return [...new Set(calls.flatMap(({ argv }) => browserToolOf(argv) ?? []))];
}
