// The library. Everything exported here is a promise to the programs that use it.

import type { ChangeRequest } from './edits/request.ts';
import { apply } from './gate/apply.ts';
import { check } from './gate/check.ts';
import { type Context, openContext } from './gate/context.ts';
import { exec } from './gate/exec.ts';
import { abort, hold, resume, undo } from './gate/holds.ts';
import { type Stopping, stop } from './gate/stop.ts';
import type { Verdict } from './model/verdict.ts';
import { sortCommand } from './shell/sorting.ts';

export type { FileMagnitude, NamedTest, Outcome, TestSummary } from './model/verdict.ts';
export type { ChangeRequest, Stopping, Verdict };

export interface GateOptions {
  /** Relative paths start here. The default is the process's folder. */
  cwd?: string;
  /** Names the agent. Its holds, todos and stop gate are its own. */
  session?: string;
  /** The environment of the tests. The default is the process's own. */
  env?: Readonly<Record<string, string | undefined>>;
  /** False if the agent has no shell: no answer then names a command. */
  fetchByIdSupported?: boolean;
}

export interface Gate {
  /** Writes a change, or a unified diff, and judges it. */
  apply(change: ChangeRequest | string): Promise<Verdict>;
  /** Calls `run`, which runs the shell command `command`, and judges what it did. `result` is absent if it was refused. */
  exec<T>(command: string, run: () => T | Promise<T>): Promise<{ verdict: Verdict; result?: T }>;
  /** Runs the whole suite: `kept` if it is green, `flagged` if it is red. */
  check(): Promise<Verdict>;
  hold(): Promise<Verdict>;
  resume(ref?: string): Promise<Verdict>;
  abort(): Promise<Verdict>;
  undo(): Promise<Verdict>;
  /** Call it when the agent is about to stop. It is never sent back twice in a row. */
  stop(): Promise<Stopping>;
}

export function createGate({
  cwd = process.cwd(),
  env = process.env,
  session,
  fetchByIdSupported = true,
}: GateOptions = {}): Gate {
  const open = (): Context => openContext({ cwd, env, session, fetchBy: fetchByIdSupported ? 'shell' : 'nothing' });
  return {
    apply: (change) => apply(open(), change),
    exec: (command, run) => exec(open(), sortCommand(command), run),
    check: () => check(open()),
    hold: () => hold(open()),
    resume: (ref) => resume(open(), ref),
    abort: () => abort(open()),
    undo: () => undo(open()),
    stop: () => stop(open(), { again: false }),
  };
}
