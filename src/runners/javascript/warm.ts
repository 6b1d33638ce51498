// The first run starts the project's own script, as a cold run does. The probe then keeps that vitest for the next.

import { type Exit, type Program, type Started, startProgram } from '../../system/process.ts';
import type { Job, WarmProcess } from '../runner.ts';
import { testProgram, type WrittenPlan } from './launch.ts';
import type { Project } from './project.ts';
import { RUN_OVER } from './protocol.ts';
import { identityOf } from './warm-identity.ts';

/** Vitest keeps a little of every run. */
const MAX_RUNS = 200;

/** Undefined when a cold run has to do: staying would not be sound, or the warm process crashed. */
export async function runWarm(
  project: Project,
  plan: WrittenPlan,
  job: Job,
  onLine: (line: string) => void,
): Promise<Exit | undefined> {
  const key = `vitest ${project.root}`;
  const origin = identityOf(project, job);
  const known = job.warmProcesses?.get(key);
  const reused = origin && known instanceof WarmVitest && known.suits(origin) ? known : undefined;
  if (!reused) {
    job.warmProcesses?.delete(key);
    await known?.stop();
  }
  if (!origin || job.signal.aborted) return undefined;

  const warm = reused ?? new WarmVitest(testProgram(project, job, plan), origin);
  job.warmProcesses?.set(key, warm);
  const ending = await warm.run(plan, job.signal, onLine);
  if (ending.ended === 'waiting' && ending.code === 0) return { ended: 'exited', code: 0 };
  job.warmProcesses?.delete(key);
  await warm.stop();
  // A first run that exits was a cold one.
  const stands = ending.ended === 'aborted' ? job.signal.aborted : !reused;
  return stands && ending.ended !== 'waiting' ? ending : undefined;
}

type Ending = Exit | { ended: 'waiting'; code: number };

class WarmVitest implements WarmProcess {
  private readonly process: Started;
  private readonly origin: string;
  private runs = 0;
  private onLine?: (line: string) => void;

  constructor(program: Program, origin: string) {
    this.origin = origin;
    this.process = startProgram(program, { onLine: (line) => this.onLine?.(line) });
  }

  suits(origin: string): boolean {
    return origin === this.origin && this.onLine === undefined && this.runs < MAX_RUNS;
  }

  async run(plan: WrittenPlan, signal: AbortSignal, onLine: (line: string) => void): Promise<Ending> {
    const waiting = new Promise<Ending>((resolve) => {
      this.onLine = (line) =>
        line.startsWith(RUN_OVER)
          ? resolve({ ended: 'waiting', code: Number(line.slice(RUN_OVER.length)) })
          : onLine(line);
    });
    const abort = (): void => void this.stop();
    signal.addEventListener('abort', abort);
    if (this.runs++ > 0) this.process.send(`${plan.path}\n`);
    const ending = await Promise.race([waiting, this.process.exit]);
    signal.removeEventListener('abort', abort);
    this.onLine = undefined;
    return ending;
  }

  stop(): Promise<void> {
    return this.process.stop();
  }
}
