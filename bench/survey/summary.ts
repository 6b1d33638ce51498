import { table } from '../trial/summary.ts';
import { STEPS } from './rules.ts';
import type { StepResult } from './survey.ts';

export interface Result {
  name: string;
  commit: string;
  steps: StepResult[];
  /** Why the survey could not take every step. */
  obstacle?: string;
}

export function passes({ steps }: Result): boolean {
  return steps.length === STEPS.length && steps.every(({ complaint }) => !complaint);
}

export function summarise(title: string, results: readonly Result[]): string {
  const rows = results.map((result) => [
    `${result.name} \`${result.commit}\``,
    ...STEPS.map((_, index) => (result.steps[index] ? describeStep(result.steps[index]) : '-')),
    passes(result) ? 'yes' : result.obstacle ? 'NOT TRIED' : 'NO',
  ]);
  const total = `${results.filter(passes).length} of ${results.length} pass.`;
  return `${table(title, ['repository', ...STEPS, 'passes'], rows)}\n\n${total}`;
}

export function describeStep({ ms, complaint, question }: StepResult): string {
  return `${(ms / 1000).toFixed(1)} s${question ? ', asked' : ''}${complaint ? `, WRONG: ${complaint}` : ''}`;
}
