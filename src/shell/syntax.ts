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

/** Quotes a word so that a POSIX shell reads it as text. */
export function quoteWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

function flatten(steps: readonly ShellAction[]): ShellAction[] {
  return steps.flatMap((step) => (step.kind === 'subshell' ? flatten(step.steps) : [step]));
}
