// What the commands of a package's scripts are, as far as their text shows.

import picomatch from 'picomatch';
import { afterOptions, programName } from '../../commands/options.ts';
import { innermost, programIndex, roleOf } from '../../commands/programs.ts';
import { attempt } from '../../system/errors.ts';

export type Tool = 'vitest' | 'jest' | 'mocha' | 'ava' | 'node --test' | 'bun test' | 'deno test' | 'tap';

const MANAGER = /^(npm|pnpm|yarn|bun)$/;
const SEQUENCER = /^(run-[sp]|npm-run-all2?|concurrently)$/;
const ACROSS_MEMBERS = /^(-r|--recursive|-ws?|--workspaces?|workspaces?|--filter|-F)(=|$)/;
const TOOLS: [RegExp, Tool][] = [
  [/^vitest$/, 'vitest'],
  [/^jest$/, 'jest'],
  [/^(_|ts-)?mocha$/, 'mocha'],
  [/^ava$/, 'ava'],
  [/^(node|tsx|borp)$/, 'node --test'],
  [/^bun$/, 'bun test'],
  [/^deno$/, 'deno test'],
  [/^tap$/, 'tap'],
];

/** The test tool that the call starts itself, and not through one of `scriptNames`. */
export function toolOf(argv: readonly string[], scriptNames: readonly string[]): Tool | undefined {
  if (scriptsCalledBy(argv, scriptNames).length > 0 || isAcrossMembers(argv)) return undefined;
  const call = roleOf(argv) === 'tests' ? innermost(argv) : argv.slice(programIndex(argv));
  const tool =
    roleOf(call) === 'tests' ? TOOLS.find(([pattern]) => pattern.test(programName(call[0] ?? '')))?.[1] : undefined;
  // No probe finds these behind a wrapper, so their calls are seen when the wrapper makes them.
  return /^(bun|deno)/.test(tool ?? '') && call.length < argv.length ? undefined : tool;
}

/** Those of `scriptNames` that the call runs. */
export function scriptsCalledBy(argv: readonly string[], scriptNames: readonly string[]): string[] {
  const [word = '', ...args] = innermost(argv);
  const program = programName(word);
  // `pnpm jest` runs the script of that name, if there is one.
  if (MANAGER.test(argv[0] ?? '') && argv[1] === word) return calledScript([word], scriptNames);
  if (roleOf(argv) !== 'scripts' || isAcrossMembers(argv)) return [];
  if (SEQUENCER.test(program)) return args.flatMap((arg) => matchScripts(arg, scriptNames));
  return MANAGER.test(program) || program === 'node' ? calledScript(args, scriptNames) : [];
}

/** Whether it runs scripts in the members of a workspace. */
export function isAcrossMembers(argv: readonly string[]): boolean {
  const [word = '', ...args] = MANAGER.test(argv[0] ?? '') ? argv : innermost(argv);
  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const beforeTool = roleOf(argv) === 'scripts' ? own : args.slice(0, args.length - afterOptions(args).length);
  return MANAGER.test(programName(word)) && beforeTool.some((arg) => ACROSS_MEMBERS.test(arg));
}

function calledScript(args: readonly string[], scriptNames: readonly string[]): string[] {
  const name = args.find((word) => !/^(-|run(-script)?$)/.test(word));
  // pnpm runs all the scripts that a pattern between slashes matches.
  const pattern = attempt(() => /^\/.+\/$/.test(name ?? '') && new RegExp(name?.slice(1, -1) ?? ''));
  return scriptNames.filter((one) => (pattern ? pattern.test(one) : one === name));
}

/** Sequencers take `lint`, `test:*`, `npm:test:*` and `npm run lint`. */
function matchScripts(word: string, scriptNames: readonly string[]): string[] {
  const [pattern] = word.replace(/^(npm|pnpm|yarn|bun)(:| run | )/, '').split(' ');
  if (!pattern) return [];
  const asPath = (name: string): string => name.replaceAll(':', '/');
  return scriptNames.filter((name) => name && picomatch.isMatch(asPath(name), asPath(pattern)));
}
