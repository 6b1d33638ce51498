import { join, resolve } from 'node:path';
import { roleOf } from '../../commands/programs.ts';
import { parseScript } from '../../commands/syntax.ts';
import { isOnPath } from '../../system/files.ts';
import { loneCallOf } from '../command/reading.ts';
import type { Call, ProjectView } from '../runner.ts';
import { CHECKS_AND_INSTALLS } from '../watching/script.ts';
import { justSteps } from './justfile.ts';
import { type Makefile, readMakefile } from './makefile.ts';
import type { RecipeStep } from './step.ts';
import { taskSteps } from './taskfile.ts';

/** What `make test`, `just test`, `task test` or `scripts/test.sh` does, as far as its text shows. */
export interface Recipe {
  dir: string;
  /** As a person would type it. */
  command: string;
  argv: [string, ...string[]];
  /** The commands of the target and of its prerequisites, in order, with variables expanded. */
  steps: RecipeStep[];
  /** The commands that run tests, less those that build files: a new source file is no new way of testing. */
  definition: string;
}

const READERS = { make: makeSteps, just: justSteps, task: taskSteps };
const TEST_SCRIPTS = ['scripts/test.sh', 'scripts/test'];
const SUBMAKE = /^make((?: +\w[\w.-]*)+) *$/;
const ASSIGNMENT = /^(\w+)=(.*)$/s;
const EXPANSION = /\$[\w({@]|`/;

/** Undefined unless `dir` has a recipe named `test`. */
export function testRecipe(dir: string, view: ProjectView): Recipe | undefined {
  for (const [program, read] of Object.entries(READERS)) {
    const steps = read(dir, view);
    // Many projects keep one for their maintainers, and are tested without it.
    if (!steps || (program !== 'make' && !isOnPath(program, view.env))) continue;
    const testing = steps.filter(({ target }) => /^[\w:-]*(?:test|check|lint)[\w:-]*$/.test(target));
    // Task would skip a task whose listed sources are unchanged, and call that a pass.
    const argv: Recipe['argv'] = program === 'task' ? [program, '--force', 'test'] : [program, 'test'];
    return { dir, command: `${program} test`, argv, steps, definition: testing.map(({ script }) => script).join('\n') };
  }
  return undefined;
}

/** A shell script that only its name shows to be the project's test command. */
export function testScript(dir: string, view: ProjectView): Recipe | undefined {
  const name = TEST_SCRIPTS.find((one) => view.read(join(dir, one)));
  const script = name && view.read(join(dir, name));
  if (!name || !script || /^#!(?!.*sh\b)/.test(script)) return undefined;
  const argv: Recipe['argv'] = [/^#!.*bash/.test(script) ? 'bash' : 'sh', name];
  return { dir, command: argv.join(' '), argv, steps: [{ target: 'test', script, env: {} }], definition: script };
}

/** Each program call that its text shows, with no regard to loops and conditions. */
export function callsIn({ dir: start, steps }: Recipe): Call[] {
  return steps.flatMap((step) => {
    let [dir, env] = [start, step.env];
    return parseScript(step.script).commands.map(({ argv, env: own }) => {
      const [program, ...words] = argv;
      if (program === 'cd' && !EXPANSION.test(words[0] ?? '$HOME')) dir = resolve(dir, words[0] ?? '');
      if (program === 'export') env = { ...env, ...Object.fromEntries(words.flatMap(assignmentIn)) };
      return { argv, dir, env: { ...env, ...own } };
    });
  });
}

/** Whether only the shell or make can tell a part of it. */
export function hasExpansion({ argv, env }: Call): boolean {
  return [...argv, ...Object.values(env)].some((word) => EXPANSION.test(word));
}

/** The recipe's one call, if its other lines only check, install or print. */
export function plainCallOf(recipe: Recipe): Call | undefined {
  const isNeedless = (argv: readonly string[]): boolean =>
    argv[0] === 'echo' || CHECKS_AND_INSTALLS.includes(roleOf(argv));
  const [step, ...others] = recipe.steps.filter(({ script }) => {
    const { commands, writes, understood } = parseScript(script);
    return !understood || writes.length > 0 || !commands.every(({ argv }) => isNeedless(argv));
  });
  const call = step && others.length === 0 && loneCallOf(step.script) && callsIn({ ...recipe, steps: [step] }).at(-1);
  return call && !hasExpansion(call) ? call : undefined;
}

function makeSteps(dir: string, view: ProjectView): RecipeStep[] | undefined {
  const makefile = readMakefile(dir, view);
  return makefile?.rules.has('test') ? stepsOf('test', makefile, new Set()) : undefined;
}

function stepsOf(target: string, makefile: Makefile, visited: Set<string>): RecipeStep[] {
  const { rules, variables } = makefile;
  const rule = rules.get(target);
  if (!rule || visited.has(target)) return [];
  visited.add(target);
  for (const assignment of rule.assignments) variables.apply(assignment);
  const env = variables.exports();
  const stepsOfAll = (targets: readonly string[]): RecipeStep[] =>
    targets.flatMap((name) => stepsOf(name, makefile, visited));
  const scripts = rule.recipe.map((command) => variables.expand(command).replace(/^[\s@+-]+/, ''));
  const first = stepsOfAll(rule.prerequisites);
  const own = scripts.flatMap((script) => {
    const called = SUBMAKE.exec(script)?.[1]?.trim().split(/ +/);
    return called?.every((name) => rules.has(name)) ? stepsOfAll(called) : [{ target, script, env }];
  });
  return [...first, ...own];
}

function assignmentIn(word: string): [string, string][] {
  const [, name, value = ''] = ASSIGNMENT.exec(word) ?? [];
  return name ? [[name, value]] : [];
}
