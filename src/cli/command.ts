import type { Verdict } from '../model/verdict.ts';
import type { Caller, Context } from '../sessions/context.ts';

/** One end of a call: this process's own streams, or a client of the daemon. */
export interface Terminal
  extends Pick<Caller, 'cwd' | 'env' | 'changeId' | 'isRepeat' | 'ifUnheard' | 'warmProcesses'> {
  /** Whether a person is looking at the output. */
  isInteractive: boolean;
  /** All of the standard input. Rejects past the request limit. */
  input(): Promise<string>;
  out(text: string): void;
  err(text: string): void;
  /** Runs the user's own command on the caller's streams, and gives its exit code. */
  run(argv: readonly string[], cwd: string, output: 'stdout' | 'stderr'): Promise<number>;
}

export interface Invocation {
  caller: Caller;
  context: Context;
  terminal: Terminal;
  args: string[];
  /** The command's own options. */
  options: Record<string, string | boolean | undefined>;
  json: boolean;
}

export interface Command {
  name: string;
  /** What follows the name, such as `[REF]`. */
  usage?: string;
  /** Absent for a command that only keepgreen itself calls. */
  summary?: string;
  example?: string;
  options?: Record<string, { type: 'string' | 'boolean'; help: string }>;
  maxArgs?: number;
  /** Gives the exit code. A `Rejection` becomes exit code 2. */
  run(invocation: Invocation): Promise<number> | number;
}

export const EXIT = { ok: 0, reverted: 1, rejected: 2 } as const;

export function exitCodeOf({ outcome }: Verdict): number {
  return outcome === 'reverted' || outcome === 'rejected' ? EXIT[outcome] : EXIT.ok;
}

/** Prints `value` with `--json`, and `text` without. */
export function print({ terminal, json }: Invocation, value: unknown, text: string): void {
  if (json) terminal.out(`${JSON.stringify(value)}\n`);
  else if (text) terminal.out(`${text}\n`);
}

export function printVerdict(invocation: Invocation, verdict: Verdict): number {
  print(invocation, verdict, verdict.text);
  return exitCodeOf(verdict);
}
