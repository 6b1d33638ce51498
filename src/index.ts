// The library. Everything exported here is a promise to the programs that use it.

import { sortCommand } from './commands/sorting.ts';
import type { ChangeRequest } from './edits/request.ts';
import { abort } from './gate/operations/abort.ts';
import { apply } from './gate/operations/apply.ts';
import { briefing } from './gate/operations/briefing.ts';
import { check } from './gate/operations/check.ts';
import { endSession } from './gate/operations/end-session.ts';
import { exec } from './gate/operations/exec.ts';
import { hold } from './gate/operations/hold.ts';
import { resume } from './gate/operations/resume.ts';
import { stop } from './gate/operations/stop.ts';
import { undo } from './gate/operations/undo.ts';
import { show } from './history/queries.ts';
import type { CheckRequest } from './model/check-request.ts';
import type { Shown } from './model/history.ts';
import type { Stopping } from './model/stopping.ts';
import type { Todo, TodoAnswer } from './model/todo.ts';
import type { Verdict } from './model/verdict.ts';
import { describeError } from './report/sentences.ts';
import { plainVerdict } from './report/verdict.ts';
import { type Context, openContext } from './sessions/context.ts';
import { readTodos } from './sessions/todo-storage.ts';
import { replaceTodos } from './sessions/todos.ts';
import { Rejection } from './system/rejection.ts';

export { claudeAgentHooks } from './harnesses/claude-code/agent-sdk.ts';
export type { FileMagnitude, IntroducedDiagnostic, NamedTest, Outcome, TestSummary } from './model/verdict.ts';
export type { ChangeRequest, Shown, Stopping, Todo, TodoAnswer, Verdict };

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
  /** Runs the whole suite: `kept` if it is green, `flagged` if it is red. It also names the agent's new diagnostics. */
  check(request?: CheckRequest): Promise<Verdict>;
  hold(): Promise<Verdict>;
  resume(ref?: string): Promise<Verdict>;
  abort(): Promise<Verdict>;
  /** Takes back a change that stayed, by default the last. */
  undo(ref?: string): Promise<Verdict>;
  /** One page of a change's verdict, diff and log. An unknown ref or page gives `rejected`, with no pages. */
  show(ref: string, page?: number): Promise<Shown>;
  /** What to tell the agent at the start and after a compaction: how the gate works, and where its work stands. */
  context(): Promise<string>;
  /** Replaces the whole list. It is checked first, so a model's input can be passed as it came. */
  todoWrite(list: { todos: readonly Todo[] }): Promise<TodoAnswer>;
  todoRead(): Promise<{ todos: Todo[] }>;
  /** Call it when the agent is about to stop. It is never sent back twice in a row. */
  stop(): Promise<Stopping>;
  /** Forgets the agent's hold and todos. Its changes stay where they are, and their refs still fetch. */
  end(): Promise<void>;
}

export function createGate({
  cwd = process.cwd(),
  env = process.env,
  session,
  fetchByIdSupported = true,
}: GateOptions = {}): Gate {
  const open = (): Context =>
    openContext({ cwd, env, sessionId: session, callsBy: fetchByIdSupported ? 'shell' : 'nothing' });
  return {
    apply: (change) => apply(open(), change),
    exec: (command, run) => exec(open(), sortCommand(command), run),
    check: (request) => check(open(), request),
    hold: () => hold(open()),
    resume: (ref) => resume(open(), ref),
    abort: () => abort(open()),
    undo: (ref) => undo(open(), ref),
    show: (ref, page) => showOrReject(open(), ref, page),
    context: async () => briefing(open()),
    todoWrite: async (list) => replaceTodos(open(), list),
    todoRead: async () => ({ todos: readTodos(open().session.store) }),
    stop: () => stop(open(), { again: false }),
    end: () => endSession(open()),
  };
}

/** A ref comes from a model, so a wrong one is an answer and not an exception. */
async function showOrReject(context: Context, ref: string, page?: number): Promise<Shown> {
  try {
    return await show(context, ref, page);
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    return { ...plainVerdict(context.changeId, 'rejected', describeError(error)), page: 0, pages: 0 };
  }
}
