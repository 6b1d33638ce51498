// What can be told of a `testCommand` from its text.

import { resolve } from 'node:path';
import { chainOf, parseScript, type SimpleCommand } from '../../commands/syntax.ts';

export const FILES = '{files}';

/** What only a shell can fill in. */
const EXPANDED = /[$`*?]|^~/;

/** The folder in which `script` does its work: `root`, unless it starts with a `cd`. */
export function folderOf(script: string, root: string): string {
  const [program, folder] = parseScript(script).commands[0]?.argv ?? [];
  return program === 'cd' && folder && !EXPANDED.test(folder) ? resolve(root, folder) : root;
}

/** The one program call of `script`, if it does no more than that, and perhaps a `cd` first. */
export function loneCallOf(script: string): SimpleCommand | undefined {
  const { commands } = parseScript(script);
  const links = chainOf(script);
  const [call, ...others] = commands[0]?.argv[0] === 'cd' ? commands.slice(1) : commands;
  const words = commands.flatMap(({ env, argv }) => [...Object.values(env), ...argv]);
  const isPlain =
    links.length === commands.length &&
    links.every(({ redirects }) => redirects.length === 0) &&
    !words.some((word) => EXPANDED.test(word));
  return call && isPlain && others.length === 0
    ? { env: call.env, argv: call.argv.filter((word) => word !== FILES) }
    : undefined;
}
