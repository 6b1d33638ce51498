import { parseScript, type SimpleCommand, typed } from '../../shell/syntax.ts';
import { isOnPath } from '../../system/files.ts';
import type { ProjectView } from '../runner.ts';
import { justSteps } from './justfile.ts';
import { type Makefile, readMakefile } from './makefile.ts';
import type { RecipeStep } from './step.ts';
import { taskSteps } from './taskfile.ts';

/** What `make test`, `just test` or `task test` does. */
export interface Recipe {
  /** What runs it. */
  program: string;
  /** The commands of the target and of its prerequisites, in order, with variables expanded. */
  steps: RecipeStep[];
  /** The commands that run tests, less those that build files: a new source file is no new way of testing. */
  definition: string;
}

const READERS = { make: makeSteps, just: justSteps, task: taskSteps };
const EXPANSION = /\$[\w({]|`/;
const SUBMAKE = /^make((?: +\w[\w.-]*)+) *$/;
const ASSIGNMENT = /^(\w+)=(.*)$/s;
const BRANCHES = /(?:^|[;&(]) *(?:if|case|for|while) /;
/** After one of these, we no longer know whether, where or with what a command runs. */
const CHANGES_CONTEXT = new Set(['cd', 'pushd', '.', 'source', 'eval', 'unset', 'test', '[', 'exit']);

/** Every call of a tool in `steps`; undefined in place of one that is only known once make runs. */
export function callsIn(
  steps: readonly RecipeStep[],
  isTool: (argv: string[]) => boolean,
): (SimpleCommand | undefined)[] {
  return steps.flatMap((step) => {
    const { commands, understood } = parseScript(step.script);
    const calls = commands.map(withoutEnvProgram);
    return calls.flatMap((call, index) => {
      if (call.argv.length === 0 || !isTool(call.argv)) return [];
      const earlier = calls.slice(0, index);
      const env: Record<string, string> = Object.assign({}, step.env, ...earlier.map(exportsOf), call.env);
      const known = ![...call.argv, ...Object.values(env)].some((word) => EXPANSION.test(word));
      const inPlace = !BRANCHES.test(step.script) && !earlier.some(({ argv }) => CHANGES_CONTEXT.has(argv[0] ?? ''));
      return [understood && known && inPlace ? { env, argv: call.argv } : undefined];
    });
  });
}

/** Undefined unless `dir` has a recipe named `test`, or the user has said how it is tested. */
export function testRecipe(dir: string, view: ProjectView): Recipe | undefined {
  const { ownCall } = view;
  if (ownCall?.dir === dir) {
    const { env, argv } = ownCall.call;
    return recipeOf('sh', [{ target: 'test', script: typed({ env: {}, argv }), env }]);
  }
  for (const [program, read] of Object.entries(READERS)) {
    const steps = read(dir, view);
    // Many projects keep one for their maintainers, and are tested without it.
    if (steps && (program === 'make' || isOnPath(program, view.env))) return recipeOf(program, steps);
  }
  return undefined;
}

function recipeOf(program: string, steps: RecipeStep[]): Recipe {
  const testing = steps.filter(({ target }) => /^[\w:-]*(?:test|check|lint)[\w:-]*$/.test(target));
  return { program, steps, definition: testing.map(({ script }) => script).join('\n') };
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
  const own = scripts.flatMap(splitAtMake).flatMap((script) => {
    const called = SUBMAKE.exec(script)?.[1]?.trim().split(/ +/);
    return called?.every((name) => rules.has(name)) ? stepsOfAll(called) : [{ target, script, env }];
  });
  return [...first, ...own];
}

/** `a && make b` is two steps, provided that nothing carries over from one to the next. */
function splitAtMake(script: string): string[] {
  const parts = script.split(/ *&& */);
  const independent = parts.every(
    (part) => /^[\w ./-]+$/.test(part) && !/^(?:cd|pushd|\.|source|export|unset|test) /.test(part),
  );
  return independent && parts.some((part) => SUBMAKE.test(part)) ? parts : [script];
}

/** `env A=1 tool` is `A=1 tool`. */
function withoutEnvProgram(command: SimpleCommand): SimpleCommand {
  const [program, ...words] = command.argv;
  if (program !== 'env') return command;
  const start = words.findIndex((word) => !ASSIGNMENT.test(word));
  return { env: { ...command.env, ...assignmentsIn(words.slice(0, start)) }, argv: words.slice(start) };
}

function exportsOf({ argv: [program, ...words] }: SimpleCommand): Record<string, string> {
  return program === 'export' ? assignmentsIn(words) : {};
}

function assignmentsIn(words: readonly string[]): Record<string, string> {
  const pairs = words.map((word) => ASSIGNMENT.exec(word)).filter((match) => match !== null);
  return Object.fromEntries(pairs.map(([, name = '', value = '']) => [name, value]));
}
