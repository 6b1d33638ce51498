// Markdown tables over recorded tasks, with a column for each mode.

import { isCutShort, outcomeOf, saysTestsPass } from '../answers.ts';
import { seconds, type Target, table, targetTable } from '../summary.ts';
import { CAUSES, FATES, type StepResult, type TaskResult } from './results.ts';

type Tasks = readonly TaskResult[];

const FEWEST_TASKS = 100;

const COUNTS: Record<string, (green: Tasks) => string | number> = {
  steps: (green) => stepsOf(green).length,
  'steps unverified': (green) => stepsOf(green).filter(({ text }) => outcomeOf(text) === 'unverified').length,
  'steps with no answer': (green) => stepsOf(green).filter(({ text }) => outcomeOf(text) === 'none').length,
  'steps with "tests pass"': (green) => stepsOf(green).filter(({ text }) => saysTestsPass(text)).length,
  'of those, reached by no test': (green) => unreachedPassesIn(green),
  ...Object.fromEntries(
    CAUSES.map((cause) => [
      `reverts, cause: ${cause}`,
      (green: Tasks) => stepsOf(green).filter((step) => step.cause === cause).length,
    ]),
  ),
  'tasks with a revert': (green) => green.filter(({ steps }) => steps.some(({ cause }) => cause)).length,
  'tasks with a revert for names': (green) => withRevertForNames(green),
  resumes: (green) => sum(green.map(({ resumes }) => resumes)),
  'steps written again': (green) => sum(green.map(({ rewrites }) => rewrites)),
  'sent back at the stop': (green) => green.filter(({ sentBack }) => sentBack).length,
  'extra calls per task': (green) => (extraCallsOf(green) / Math.max(1, green.length)).toFixed(3),
  holds: (green) => holdsOf(green).length,
  'holds cut short': (green) => cutShortIn(green),
  'longest hold, in steps': (green) => Math.max(0, ...holdsOf(green)),
  'most steps in a row that mended nothing': (green) => Math.max(0, ...stepsOf(green).map((step) => step.fruitless)),
  'seconds per step: median (most)': (green) => seconds(stepsOf(green).map(({ ms }) => ms)),
};

export function summariseTasks(results: Tasks): string {
  const modes = [...new Set(results.map(({ mode }) => mode))];
  const row = (name: string, fate: string, cell: (tasks: Tasks) => string | number): (string | number)[] => [
    name,
    ...modes.map((mode) => cell(results.filter((task) => task.mode === mode && task.fate === fate))),
  ];
  const rows = [
    ...FATES.map((fate) => row(`tasks: ${fate}`, fate, ({ length }) => length)),
    ...Object.entries(COUNTS).map(([name, cell]) => row(name, 'green', cell)),
  ];
  const targets = taskTargetsOf(results);
  return [
    ...results.filter((task) => evidenceOf(task).length > 0).map(describeTask),
    ...(targets.length > 0 ? [targetTable(targets)] : []),
    table('Recorded work', ['', ...modes], rows),
  ].join('\n\n');
}

/** Only `steps` mode has any. */
export function taskTargetsOf(results: Tasks): Target[] {
  if (!results.some(({ mode }) => mode === 'steps')) return [];
  const green = results.filter(({ mode, fate }) => mode === 'steps' && fate === 'green');
  const atMost = (name: string, count: number, share: number): Target => ({
    name,
    measured: `${count} in ${green.length} tasks`,
    isMet: count <= share * green.length,
  });
  return [
    {
      name: `At least ${FEWEST_TASKS} tasks that end green`,
      measured: String(green.length),
      isMet: green.length >= FEWEST_TASKS,
    },
    atMost('No "tests pass" for a step that no test reached', unreachedPassesIn(green), 0),
    atMost('No task with a revert for unresolved names', withRevertForNames(green), 0),
    atMost('At most 0.02 extra calls per task', extraCallsOf(green), 0.02),
    atMost('At most 1 hold cut short in 100 tasks', cutShortIn(green), 0.01),
  ];
}

/** One line, then each revert, unreached pass and sending back in full. */
export function describeTask(result: TaskResult): string {
  const { task, mode, fate, steps, ms } = result;
  const outcomes = steps.map(({ text }) => ` ${outcomeOf(text)}`).join('');
  const head = `${task} (${mode}): ${fate} in ${Math.round(ms / 1000)} s.${outcomes}`;
  return [head, ...evidenceOf(result).map((text) => text.replace(/^/gm, '    '))].join('\n');
}

function evidenceOf({ steps, sentBack }: TaskResult): string[] {
  const reverts = steps.flatMap(({ text, cause, suiteSays = [] }, index) =>
    cause ? [`step ${index + 1}, cause: ${cause}`, text, ...suiteSays.map((line) => `suite: ${line}`)] : [],
  );
  const passes = steps.flatMap(({ text, paths, isReached }, index) =>
    isReached === false ? [`step ${index + 1}, no test reads ${paths.join(', ')}`, text] : [],
  );
  return [...reverts, ...passes, ...(sentBack ? ['at the stop', sentBack] : [])];
}

/** The length of each run of held steps. A step that gets no verdict from the tests ends none. */
function holdsOf(tasks: Tasks): number[] {
  return tasks.flatMap(({ steps }) => {
    const outcomes = steps.map(({ text }) => outcomeOf(text)).filter((outcome) => outcome !== 'unverified');
    const runs = outcomes.map((outcome) => (outcome === 'held' ? 'h' : ' ')).join('');
    return (runs.match(/h+/g) ?? []).map(({ length }) => length);
  });
}

function withRevertForNames(tasks: Tasks): number {
  return tasks.filter(({ steps }) => steps.some(({ cause }) => cause === 'names')).length;
}

function unreachedPassesIn(tasks: Tasks): number {
  return stepsOf(tasks).filter(({ isReached }) => isReached === false).length;
}

function cutShortIn(tasks: Tasks): number {
  return stepsOf(tasks).filter(({ text }) => isCutShort(text)).length;
}

function extraCallsOf(tasks: Tasks): number {
  return sum(tasks.map(({ resumes, rewrites, sentBack }) => resumes + rewrites + (sentBack ? 1 : 0)));
}

function stepsOf(tasks: Tasks): StepResult[] {
  return tasks.flatMap(({ steps }) => steps);
}

function sum(counts: readonly number[]): number {
  return counts.reduce((total, count) => total + count, 0);
}
