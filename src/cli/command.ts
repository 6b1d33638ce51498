import { MAX_REQUEST_BYTES } from '../edits/request.ts';
import type { Verdict } from '../model/verdict.ts';
import type { Caller, Context } from '../sessions/context.ts';
import { Rejection } from '../system/rejection.ts';
import type { Terminal } from '../system/terminal.ts';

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
  /** A person at a terminal sees what is running meanwhile. */
  showsProgress?: boolean;
  /** Gives the exit code. A `Rejection` becomes exit code 2. */
  run(invocation: Invocation): Promise<number> | number;
}

export const TRUSTED_ONLY: Command['options'] = {
  'trusted-only': { type: 'boolean', help: 'Run tests only in projects that `keepgreen trust` was run in' },
};

export const EXIT = { ok: 0, reverted: 1, rejected: 2 } as const;

export function exitCodeOf({ outcome }: Verdict): number {
  return outcome === 'reverted' || outcome === 'rejected' ? EXIT[outcome] : EXIT.ok;
}

export async function readInput({ terminal }: Invocation): Promise<string> {
  const text = await terminal.read(MAX_REQUEST_BYTES);
  if (text === undefined) throw new Rejection(`the input is over the limit of ${MAX_REQUEST_BYTES / 1024 ** 2} MB.`);
  return text;
}

/** Prints `value` with `--json`, and `text` without. Gives the exit code of success. */
export function print({ terminal, json }: Invocation, value: unknown, text: string): number {
  if (json) terminal.out(`${JSON.stringify(value)}\n`);
  else if (text) terminal.out(`${text}\n`);
  return EXIT.ok;
}

export function printVerdict(invocation: Invocation, verdict: Verdict): number {
  print(invocation, verdict, verdict.text);
  return exitCodeOf(verdict);
}
