// A test tool that stays after a run, and takes the order for the next on its input.

import { once } from 'node:events';
import type { Launcher } from '../../system/launcher.ts';
import type { Exit, Program, Started } from '../../system/process.ts';

export type WarmProcesses = Map<string, WarmProcess>;

export interface WarmRequest {
  /** Names the process among the others. */
  key: string;
  /** All that it reads only once. It is started anew when this changes. */
  identity: string;
  /** Starts it, on its first run. */
  program: Program;
  launcher: Launcher;
  /** The line that asks for any later run. */
  order: string;
  /** It ends each run with this text and an exit code, and adds `last` if it can serve no other. */
  endMark: string;
}

export interface WarmRun {
  exit: Exit;
  isFirst: boolean;
  /** False if the process itself has ended. */
  stays: boolean;
}

export interface RunWatch {
  signal: AbortSignal;
  onLine(line: string): void;
  hasTestInHand(): boolean;
}

/** A tool keeps a little of every run. */
const MAX_RUNS = 200;

/** Undefined if nothing was started, because the process is busy or the time is up. */
export async function runWarm(all: WarmProcesses, request: WarmRequest, watch: RunWatch): Promise<WarmRun | undefined> {
  const { key, identity } = request;
  // It may still be warming up.
  await all.get(key)?.whenFree(watch.signal);
  if (all.get(key)?.isBusy) return undefined;
  if (!all.get(key)?.suits(identity)) await stopWarm(all, [key]);
  if (watch.signal.aborted) return undefined;
  const warm = all.get(key) ?? new WarmProcess(request);
  all.set(key, warm);
  const run = await warm.run(request, watch);
  if (!run.stays) await stopWarm(all, [key]);
  return run;
}

export async function stopWarm(all: WarmProcesses, keys: readonly string[] = [...all.keys()]): Promise<void> {
  const leaving = keys.map((key) => all.get(key));
  for (const key of keys) all.delete(key);
  await Promise.allSettled(leaving.map((warm) => warm?.stop()));
}

class WarmProcess {
  private readonly process: Started;
  private runs = 0;
  private hasEnded = false;
  private latest?: Promise<WarmRun>;
  private onLine?: (line: string) => void;
  private watch?: RunWatch;

  constructor(private readonly first: WarmRequest) {
    this.process = first.launcher.start(first.program, {
      onLine: (line) => this.onLine?.(line),
      hasTestInHand: () => !!this.watch?.hasTestInHand(),
    });
    void this.process.exit.then(() => {
      this.hasEnded = true;
    });
  }

  get pid(): number | undefined {
    return this.process.pid;
  }

  get isBusy(): boolean {
    return this.watch !== undefined;
  }

  async whenFree(signal: AbortSignal): Promise<void> {
    if (this.isBusy && !signal.aborted) await Promise.race([this.latest, once(signal, 'abort')]);
  }

  suits(identity: string): boolean {
    return identity === this.first.identity && !this.hasEnded && this.runs < MAX_RUNS;
  }

  run(request: WarmRequest, watch: RunWatch): Promise<WarmRun> {
    this.latest = this.serve(request, watch);
    return this.latest;
  }

  private async serve({ order, launcher }: WarmRequest, watch: RunWatch): Promise<WarmRun> {
    const { signal, onLine } = watch;
    this.watch = watch;
    const isFirst = this.runs++ === 0;
    const marked = new Promise<WarmRun>((resolve) => {
      this.onLine = (line) => {
        const [text = '', code] = line.split(this.first.endMark);
        if (text || code === undefined) onLine(text);
        this.hasEnded ||= !!code?.endsWith(' last');
        if (code !== undefined)
          resolve({ exit: { ended: 'exited', code: Number.parseInt(code, 10) }, isFirst, stays: true });
      };
    });
    // The process goes too: it carries the mark by which all that the tests started is found.
    const abort = (): void => void this.process.stop(launcher.graceFor(watch));
    signal.addEventListener('abort', abort);
    if (!isFirst) this.process.send(`${order}\n`);
    const run = await Promise.race([marked, this.process.exit.then((exit) => ({ exit, isFirst, stays: false }))]);
    signal.removeEventListener('abort', abort);
    this.onLine = undefined;
    if (run.stays) await this.process.endOrphans();
    this.watch = undefined;
    return run;
  }

  stop(): Promise<void> {
    return this.process.stop();
  }
}
