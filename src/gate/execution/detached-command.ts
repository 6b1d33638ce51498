// A hidden command of keepgreen's that goes on after the answer, in a process of its own: a worker.
// A worker is asked to end by a file. Its stored id is never signalled, since another process may have it by now.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Running } from '../../model/running.ts';
import type { Context } from '../../sessions/context.ts';
import { programPath } from '../../system/installation.ts';
import { launchProgram } from '../../system/process.ts';
import { ANCESTORS_VARIABLE, BRIEF_GRACE, carryOut, isAlive, ProcessTree } from '../../system/process-tree.ts';
import type { Store } from '../../workspace/state/store.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { forgetDead, readEntries, runningStore } from './running.ts';

export interface Worker {
  mark: string;
  pid: number;
  session: string;
}

const POLL_MS = 10;
/** Longer than the grace of its tests, and the force that follows. */
const MAX_WAIT_MS = 20_000;

export class DetachedCommand {
  constructor(
    private readonly name: string,
    private readonly kind: Running['kind'],
  ) {}

  /** Gives its process id. */
  start(context: Context, workspaces: readonly Workspace[], ...args: string[]): number | undefined {
    const { cwd, env, session, trustedOnly } = context;
    const policy = context.sandbox?.();
    const options = [
      `--session=${session.id}`,
      ...(trustedOnly ? ['--trusted-only'] : []),
      ...(policy ? [`--sandbox=${JSON.stringify(policy)}`] : []),
    ];
    const { mark, pid } = launchProgram({
      file: process.execPath,
      args: [programPath, this.name, ...options, ...args],
      cwd,
      env: { ...env, KEEPGREEN_DAEMON: '0' },
    });
    const entry = { kind: this.kind, command: `keepgreen ${this.name}`, pid, worker: { mark, session: session.id } };
    for (const workspace of workspaces) runningStore(workspace).write(mark, entry);
    return pid;
  }

  /** With those that have died. */
  workersIn(workspace: Workspace): Worker[] {
    return readEntries(workspace).flatMap(({ kind, pid, worker }) =>
      worker && kind === this.kind ? { ...worker, pid } : [],
    );
  }

  askToEnd({ home }: Context, workspaces: readonly Workspace[]): void {
    for (const { mark, pid } of workspaces.flatMap((workspace) => this.workersIn(workspace)))
      if (isAlive(pid)) requestsIn(home).writeBytes(mark, '');
  }

  /** Asks the workers of which `matches` holds to end, and waits until they and their runs have. */
  async end(
    { home }: Context,
    workspaces: readonly Workspace[],
    matches = (_: Worker): boolean => true,
  ): Promise<void> {
    for (const workspace of workspaces) {
      const workers = this.workersIn(workspace).filter(matches);
      await Promise.all(workers.map((worker) => endWorker(home, workspace, worker)));
      if (workers.length > 0) forgetDead(workspace);
    }
  }

  /** For the worker itself. `work` is cut short, with no error, if it is asked to end. */
  async serve(
    context: Context,
    workspaces: readonly Workspace[],
    work: (context: Context) => Promise<void>,
  ): Promise<void> {
    const mark = context.env[ANCESTORS_VARIABLE] ?? 'unmarked';
    const requests = requestsIn(context.home);
    const ending = new AbortController();
    const look = (): void => void (existsSync(join(requests.dir, mark)) && ending.abort());
    const timer = setInterval(look, POLL_MS);
    try {
      look();
      if (!ending.signal.aborted) await work({ ...context, endSignal: ending.signal });
    } catch (error) {
      if (!ending.signal.aborted) throw error;
    } finally {
      clearInterval(timer);
      for (const workspace of workspaces) runningStore(workspace).remove(mark);
      requests.remove(mark);
    }
  }
}

function requestsIn(home: Store): Store {
  return home.within('end-requests');
}

async function endWorker(home: Store, workspace: Workspace, { mark, pid }: Worker): Promise<void> {
  const running = runningStore(workspace);
  const isListed = (): boolean => existsSync(join(running.dir, mark));
  requestsIn(home).writeBytes(mark, '');
  const deadline = Date.now() + MAX_WAIT_MS;
  while (isListed() && isAlive(pid) && Date.now() < deadline) await delay(POLL_MS);
  // It has crashed or hangs. Its mark still leads to its runs.
  if (isListed()) await carryOut(new ProcessTree(mark).end(BRIEF_GRACE));
  running.remove(mark);
  requestsIn(home).remove(mark);
}
