import { type Command, parse } from 'unbash';
import { parseActions, type ShellAction } from './steps.ts';

/** One program call of a script, wherever it stands: in a pipeline, a loop or a substitution. */
export interface SimpleCommand {
  /** The `NAME=value` words before it. */
  env: Record<string, string>;
  /** Its words, unquoted. Expansions stay as written. */
  argv: string[];
}

export interface Script {
  /** In the order that they start: a substitution comes before the call that holds it. */
  commands: SimpleCommand[];
  /** The targets of its output redirections. */
  writes: string[];
  /** False after a syntax error, when the lists may be incomplete. */
  understood: boolean;
}

export function parseScript(source: string): Script {
  const steps = flatten(parseActions(source));
  return {
    commands: steps.filter((step) => step.kind === 'call').map(({ env, argv }) => ({ env, argv })),
    writes: steps.filter((step) => step.kind === 'write').map(({ target }) => target),
    understood: steps.every((step) => step.kind !== 'syntax-error'),
  };
}

/** The commands of a script that is one chain of `&&`, where each failure is the script's. None for any other. */
export function chainOf(text: string): Command[] {
  const { commands: statements, errors } = parse(text);
  const [only] = statements;
  if (!only || statements.length > 1 || only.background || errors?.length) return [];
  const { command } = only;
  if (command.type === 'AndOr' && command.operators.includes('||')) return [];
  const links = command.type === 'AndOr' ? command.commands : [command];
  return links.every((link) => link.type === 'Command') ? [...links] : [];
}

/** Quotes a word so that a POSIX shell reads it as text. */
export function quoteWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** For a `shellScript`, which on Windows runs in cmd. That knows only double quotes, and no path there can hold one. */
export function quotePath(path: string, platform: NodeJS.Platform = process.platform): string {
  return platform === 'win32' ? `"${path}"` : quoteWord(path);
}

/** A call as a person would type it. */
export function typed({ env, argv }: SimpleCommand): string {
  const assignments = Object.entries(env).map(([name, value]) => `${name}=${quoteWord(value)}`);
  return [...assignments, ...argv.map(quoteWord)].join(' ');
}

function flatten(steps: readonly ShellAction[]): ShellAction[] {
  return steps.flatMap((step) => (step.kind === 'subshell' ? flatten(step.steps) : [step]));
}
