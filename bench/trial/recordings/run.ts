// Recorded work: the edits of real agents, task by task.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { installedProgram } from '../../installed.ts';
import { type Installation, install, uninstall } from '../agent.ts';
import { outcomeOf, saysTestsPass } from '../answers.ts';
import { Checkout, workFolder } from '../checkout.ts';
import type { Options, Recordings } from '../options.ts';
import { shuffle } from '../random.ts';
import { Reference } from '../reference.ts';
import { causeOf, isGreen } from '../truth.ts';
import { appendResult, earlierResults, type TaskResult } from './results.ts';
import { type Played, play } from './session.ts';
import { describeTask } from './summary.ts';
import { loadTranscript, nameOf, planSteps, readTasks, type Task } from './tasks.ts';
import { readTurn } from './transcript.ts';

interface Rig {
  checkout: Checkout;
  installation: Installation;
  reference: Reference;
  options: Options & Recordings;
}

const NOT_PLAYED: Played = { steps: [], resumes: 0, rewrites: 0 };

/** Tasks come in a seeded order, so wherever a run ends, it has a fair sample. */
export async function runRecordings(options: Rig['options'], tell: (line: string) => void): Promise<TaskResult[]> {
  const { repo, mode, out, only, program = installedProgram() } = options;
  const tasks = shuffle(readTasks(options.tasks), options.seed, 'tasks');
  const results = earlierResults(out).filter((result) => result.mode === mode);
  const work = workFolder();
  const cache = options.cache ?? join(work, 'cache');
  // Compilers cache by path, so the suite and the gate take turns in one copy, which is always in the same place.
  const dir = join(cache, 'copy');
  rmSync(dir, { recursive: true, force: true });
  const checkout = new Checkout(repo, dir);
  checkout.prepare();
  const reference = new Reference(checkout, { ...options, cache });
  const installation = install(program, work, checkout);
  try {
    for (const task of tasks) {
      const name = nameOf(task);
      if (results.filter(({ fate }) => fate === 'green').length >= options.limit) break;
      if ((only !== undefined && only !== name) || results.some((result) => result.task === name)) continue;
      const started = performance.now();
      const outcome = await tryTask({ checkout, installation, reference, options }, task);
      const result = { task: name, mode, ...outcome, ms: Math.round(performance.now() - started) };
      if (out) appendResult(out, result);
      results.push(result);
      tell(describeTask(result));
    }
    return results;
  } finally {
    await uninstall(installation);
  }
}

async function tryTask(rig: Rig, task: Task): Promise<Played & Pick<TaskResult, 'fate'>> {
  const { checkout, installation, reference, options } = rig;
  checkout.moveTo(task.base);
  const recorded = readTurn(loadTranscript(checkout, options.transcripts, task), task.turn);
  const steps = planSteps(checkout, recorded, options.files);
  const last = steps?.at(-1);
  if (!steps || !last) return { fate: 'does not apply', ...NOT_PLAYED };
  if (!isGreen(await reference.of(task.base, last.files))) return { fate: 'ends red', ...NOT_PLAYED };

  checkout.moveTo(task.base);
  checkout.setMode(options.mode);
  const played = await play(checkout, installation, steps);
  for (const [index, step] of played.steps.entries()) {
    const files = steps[index]?.files ?? [];
    if (saysTestsPass(step.text)) step.isReached = await reference.reads(task.base, files, step.paths);
    if (outcomeOf(step.text) !== 'reverted') continue;
    const truth = await reference.of(task.base, files);
    step.cause = causeOf(truth);
    step.suiteSays = [...truth.errors, ...truth.failing].slice(0, 5);
  }
  return { fate: 'green', ...played };
}
