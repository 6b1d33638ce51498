import { type Args, afterOptions, byName, has } from './options.ts';

/** What one program call does. `builds`, `tests`, `commits`, `restores` and `keepgreen` are kinds of upkeep. */
export type Nature = 'reads' | 'upkeep' | 'builds' | 'tests' | 'commits' | 'restores' | 'keepgreen' | 'edits';

export type Rule = Nature | ((args: Args) => Nature);

export function applyRule(rule: Rule | undefined, args: Args): Nature {
  return typeof rule === 'function' ? rule(args) : (rule ?? 'edits');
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
export function subcommands(table: Record<string, Rule>, valued?: string): (args: Args) => Nature {
  const rules = byName(table);
  return (args) => {
    const [name = '', ...rest] = afterOptions(args, valued);
    return applyRule(rules.get(name), rest);
  };
}
