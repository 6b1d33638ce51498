// The five steps, in one project.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onExit } from 'signal-exit';
import { noteState, requirePrepared } from './clone.ts';
import type { Project } from './project.ts';
import { type Answer, findComplaint, isUnfinished, type Step } from './rules.ts';
import { Session } from './session.ts';

const THINKING_MS = 1000;

export interface StepResult extends Answer {
  step: Step;
  ms: number;
  /** Why the answer is wrong. */
  complaint?: string;
  /** What `init` printed before it was told that the database is disposable. */
  question?: string;
}

/** Tells each step as it ends. Throws if the clone is not prepared. */
export async function survey(
  project: Project,
  dir: string,
  program: string,
  tell: (result: StepResult) => void,
): Promise<void> {
  requirePrepared(dir, project);
  const restore = noteState(dir);
  const forget = onExit(() => restore());
  const session = new Session(program, dir);
  const take = async (step: Step, act: () => Promise<Answer>): Promise<Answer> => {
    await sleep(THINKING_MS);
    const started = performance.now();
    const answer = await act();
    const ms = Math.round(performance.now() - started);
    tell({ step, ms, complaint: findComplaint(step, answer, project), ...answer });
    return answer;
  };
  try {
    await take('init', () => session.init());
    await session.start();
    await take('harmless', () => session.edit(project.harmless));
    const sound = readFileSync(join(dir, project.fault.path), 'utf8');
    const { isKept } = await take('fault', async () => {
      const answer = await session.edit(project.fault);
      return isUnfinished(answer) ? { ...answer, atStop: (await session.stop()).text } : answer;
    });
    // The agent mends a fault that stayed, or the later steps would be judged on a red tree.
    if (isKept) await session.write(project.fault.path, sound);
    await take('unloaded', () => session.edit(project.unloaded));
    await take('stop', () => session.stop());
  } finally {
    await session.end();
    restore();
    forget();
  }
}
