// Sorts the commands of a package's scripts.

import { basename } from 'node:path';
import picomatch from 'picomatch';
import { isWrapper, programIndex } from '../../shell/program-position.ts';
import { attempt } from '../../system/errors.ts';
import { browserToolOf } from '../shared/browsers.ts';

export type Tool = 'vitest' | 'jest' | 'mocha' | 'node --test';

export type ScriptStep =
  | { kind: 'tests'; tool: Tool }
  /** Runs other scripts of the same package. */
  | { kind: 'scripts'; names: string[] }
  /** Runs scripts in the members of the workspace. */
  | { kind: 'members' }
  /** A task runner that remembers results. It must never see a partial run, which it would take for a pass. */
  | { kind: 'cached' }
  /** Reads the code and builds nothing. */
  | { kind: 'check' }
  | { kind: 'browser'; tool: string }
  | { kind: 'install' }
  | { kind: 'inert' }
  | { kind: 'unknown' };

const MANAGER = /^(npm|pnpm|yarn|bun)$/;
const SEQUENCER = /^(run-[sp]|npm-run-all2?|concurrently)$/;
const CACHING = /^(turbo|nx|lerna|wireit|lage|moon|rush)$/;
const CHECKER = /^(eslint|oxlint|biome|prettier|standard|xo|jshint|stylelint|tsd|knip)$/;
const COMPILER = /^(tsc|tsgo|vue-tsc)$/;
const INSTALL =
  /^((npm|pnpm|bun) (ci|i|install)|yarn install|((npx|pnpm exec|yarn|bunx) )?playwright install)( |$)|^yarn$/;
const INERT = /^(echo|true|export|exit|set)$/;
const ACROSS_MEMBERS = /^(-r|--recursive|-ws?|--workspaces?|workspaces?|--filter|-F)(=|$)/;
const TOOLS: [RegExp, Tool][] = [
  [/^vitest(\.mjs)?$/, 'vitest'],
  [/^jest(\.js)?$/, 'jest'],
  [/^(_|ts-)?mocha(\.js)?$/, 'mocha'],
];

export function classify(argv: readonly string[], scriptNames: readonly string[]): ScriptStep {
  const words = argv.map((word) => basename(word));
  const [program = 'true'] = words;
  // Not all options of a wrapper are known, so any word after it may be the program.
  const candidates = isWrapper(program) ? words : [program];
  const runs = (pattern: RegExp): boolean => candidates.some((word) => pattern.test(word));
  const after = (pattern: RegExp): string[] =>
    runs(pattern) ? argv.slice(words.findIndex((word) => pattern.test(word)) + 1) : [];

  if (runs(CACHING)) return { kind: 'cached' };
  // It is bun's own test runner, and not the script of that name.
  if (program === 'bun' && argv[1] === 'test') return { kind: 'unknown' };
  if (INSTALL.test(words.join(' '))) return { kind: 'install' };
  const managerArgs = after(MANAGER);
  const tool = TOOLS.find(([pattern]) => runs(pattern))?.[1];
  if (!tool && ownArgs(managerArgs).some((word) => ACROSS_MEMBERS.test(word))) return { kind: 'members' };
  const names = [
    ...calledScript(managerArgs, scriptNames),
    ...calledScript(after(/^--run$/), program === 'node' && !tool ? scriptNames : []),
    ...after(SEQUENCER).flatMap((word) => matchScripts(word, scriptNames)),
  ];
  if (names.length > 0) return { kind: 'scripts', names };
  if (isCheck(argv)) return { kind: 'check' };
  const browser = browserToolOf(argv);
  if (browser && !tool) return { kind: 'browser', tool: browser };
  if (tool) return { kind: 'tests', tool };
  if (runs(/^(node|tsx)$/) && argv.includes('--test')) return { kind: 'tests', tool: 'node --test' };
  const isCoverageReport = /^(nyc|c8)$/.test(program) && /^(report|check-coverage)$/.test(argv[1] ?? '');
  return { kind: INERT.test(program) || isCoverageReport ? 'inert' : 'unknown' };
}

/** A check is left out of the test run, so here a guess at the program will not do. */
function isCheck(argv: readonly string[]): boolean {
  const program = basename(argv[programIndex(argv)] ?? '');
  return CHECKER.test(program) || (COMPILER.test(program) && argv.includes('--noEmit'));
}

function ownArgs(args: readonly string[]): readonly string[] {
  return args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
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
