import { type Args, afterOptions, byName, has } from './options.ts';

/** What one program call does to the files. All but `reads` and `edits` are kinds of upkeep. */
export type Nature =
  | 'reads'
  | 'upkeep'
  | 'builds'
  | 'tests'
  /** It may move HEAD or the stash. */
  | 'commits'
  /** It commits or pushes the work, after which others build on it. */
  | 'hands-over'
  | 'restores'
  | 'keepgreen'
  | 'edits';

/** What it is there for, as a step of a project's test command. */
export type Role =
  | 'tests'
  /** Browser and end-to-end tools, which need a running application. */
  | 'browser'
  /** Linters, type checkers, formatters and coverage reports. */
  | 'check'
  | 'install'
  /** It only starts the project's other steps, as make and npm do. */
  | 'scripts'
  /** A task runner that remembers results. It must never see a part of a run, which it would take for a pass. */
  | 'cached'
  | 'removes'
  /** No test depends on it. */
  | 'incidental'
  /** It may build or prepare something, or run tests of its own. */
  | 'other';

export interface Meaning {
  nature: Nature;
  role: Role;
}

export type Rule = Nature | ((args: Args) => Nature | Meaning);

export function applyRule(rule: Rule | undefined, args: Args): Meaning {
  const said = typeof rule === 'function' ? rule(args) : (rule ?? 'edits');
  if (typeof said !== 'string') return said;
  return { nature: said, role: said === 'reads' ? 'incidental' : said === 'tests' ? 'tests' : 'other' };
}

export function withRole(role: Role, rule: Rule = 'edits'): Rule {
  return (args) => ({ ...applyRule(rule, args), role });
}

/** A program that has `nature` until an argument makes it write. */
export function unless(writing: RegExp, nature: Nature): Rule {
  return (args) => (has(args, writing) ? 'edits' : nature);
}

/** A program, such as a formatter, that writes unless an argument tells it only to look. */
export function readsWith(looking: RegExp): Rule {
  return (args) => (has(args, looking) ? 'reads' : 'edits');
}

/** A program with subcommands. `valued` lists the options before the subcommand that take a value. */
export function subcommands(table: Record<string, Rule>, valued?: string): (args: Args) => Meaning {
  const rules = byName(table);
  return (args) => {
    const [name = '', ...rest] = afterOptions(args, valued);
    return applyRule(rules.get(name), rest);
  };
}
