// One line of JSON for each task, so that a run can be stopped, continued and summarised at any time.

import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';
import { modeSchema } from '../results.ts';

export const FATES = ['green', 'ends red', 'does not apply'] as const;
export const CAUSES = ['names', 'syntax', 'tests', 'none'] as const;

const stepSchema = z.object({
  paths: z.array(z.string()),
  text: z.string(),
  ms: z.number(),
  /** How many steps in a row have mended nothing, by the gate's own count. */
  fruitless: z.number(),
  /** For "tests pass": whether the project's own suite opens any file of this step. */
  isReached: z.boolean().optional(),
  /** For a revert: what is wrong with the tree after this step, by the project's own suite. */
  cause: z.enum(CAUSES).optional(),
  suiteSays: z.array(z.string()).optional(),
});

const taskResultSchema = z.object({
  task: z.string(),
  mode: modeSchema,
  fate: z.enum(FATES),
  steps: z.array(stepSchema).default([]),
  resumes: z.number().default(0),
  /** Steps whose files the agent had to write again, because `resume` did not bring them back. */
  rewrites: z.number().default(0),
  sentBack: z.string().optional(),
  ms: z.number(),
});

export type StepResult = z.infer<typeof stepSchema>;
export type TaskResult = z.infer<typeof taskResultSchema>;

export function loadTaskResults(file: string): TaskResult[] {
  const lines = readFileSync(file, 'utf8').split('\n').filter(Boolean);
  return lines.map((line) => taskResultSchema.parse(JSON.parse(line)));
}

export function earlierResults(file: string | undefined): TaskResult[] {
  return file && existsSync(file) ? loadTaskResults(file) : [];
}

export function appendResult(file: string, result: TaskResult): void {
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, `${JSON.stringify(result)}\n`);
}
