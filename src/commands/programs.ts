// The one table of programs. It serves for the agent's shell commands and for a project's own scripts.

import { type Args, afterOptions, byName, programName } from './options.ts';
import { READERS } from './readers.ts';
import { applyRule, type Meaning, type Role } from './rule.ts';
import { PACKAGE_MANAGER_OPTIONS, TOOLCHAINS } from './toolchains.ts';
import { VERSION_CONTROL } from './version-control.ts';
import { unwrap } from './wrappers.ts';

const PROGRAMS = byName({ ...READERS, ...VERSION_CONTROL, ...TOOLCHAINS });
const ASKS_ABOUT_ITSELF = /^(--version|--help|--collect-only|--listTests)$/;

export function meaningOf(program: string, args: Args): Meaning {
  return applyRule(PROGRAMS.get(program), args);
}

/** The call behind its wrappers: `eslint .` for `cross-env A=b npx eslint .`. */
export function innermost(argv: Args): Args {
  const [word = '', ...args] = argv;
  const wrapped = unwrap(programName(word), args);
  if (wrapped?.length === 0) return [];
  const [inner] = wrapped ?? [];
  return inner && 'argv' in inner ? innermost(inner.argv) : argv;
}

/** The name of the program behind its wrappers. */
export function programOf(argv: Args): string {
  return programName(innermost(argv)[0] ?? '');
}

export function meaningOfCall(argv: Args): Meaning {
  const [word, ...args] = innermost(argv);
  if (word === undefined || args.some((arg) => ASKS_ABOUT_ITSELF.test(arg))) return applyRule('reads', []);
  const program = programName(word);
  const meaning = meaningOf(program, args);
  // What a shell does depends on the script that it runs.
  return meaning.role === 'other' && /^(sh|bash|dash|zsh|source|\.)$/.test(program)
    ? { ...meaning, role: 'scripts' }
    : meaning;
}

export function roleOf(argv: Args): Role {
  return meaningOfCall(argv).role;
}

/** 2 for `cross-env A=b eslint .`. A package manager runs a tool of that name unless it has such a script. */
export function programIndex(argv: Args): number {
  const inner = innermost(argv);
  const [word = '', ...args] = inner;
  const words = afterOptions(args, PACKAGE_MANAGER_OPTIONS);
  const call = words[0] === 'run' ? afterOptions(words.slice(1), PACKAGE_MANAGER_OPTIONS) : words;
  return /^(pnpm|yarn|bun)$/.test(programName(word))
    ? argv.length - call.length + programIndex(call)
    : argv.length - inner.length;
}

/** The programs that have this role whatever their arguments. */
export function programsWith(role: Role): string[] {
  return [...PROGRAMS].filter(([, rule]) => applyRule(rule, ['.']).role === role).map(([name]) => name);
}

export function onlyReads(program: string): boolean {
  return PROGRAMS.get(program) === 'reads';
}
