import { parseScript, type SimpleCommand } from '../../shell/syntax.ts';
import type { ProjectView } from '../runner.ts';
import { type Makefile, readMakefile } from './makefile.ts';

/** What `make test` does. */
export interface Recipe {
  /** The commands of the target and of its prerequisites, in order, with variables expanded. */
  steps: RecipeStep[];
  /** The commands that run tests, less those that build files: a new source file is no new way of testing. */
  definition: string;
}

interface RecipeStep {
  target: string;
  script: string;
  env: Record<string, string>;
}

const EXPANSION = /\$[\w({]|`/;
const SUBMAKE = /^make((?: +\w[\w.-]*)+) *$/;
const ASSIGNMENT = /^(\w+)=(.*)$/s;
const BRANCHES = /(?:^|[;&(]) *(?:if|case|for|while) /;
/** After one of these, we no longer know whether, where or with what a command runs. */
const CHANGES_CONTEXT = new Set(['cd', 'pushd', '.', 'source', 'eval', 'unset', 'test', '[', 'exit']);

/**
 * The first call of a tool in the `test` recipe of the Makefile in `dir`, with the variables that make gives it.
 * Undefined if there is none, or if any part of it is only known once make runs.
 */
export function recipeCall(
  dir: string,
  view: ProjectView,
  isTool: (argv: string[]) => boolean,
): SimpleCommand | undefined {
  return callsIn(testRecipe(dir, view)?.steps ?? [], isTool)[0];
}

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

/** Undefined unless `dir` has a Makefile with a `test` target. */
export function testRecipe(dir: string, view: ProjectView): Recipe | undefined {
  const makefile = readMakefile(dir, view);
  if (!makefile?.rules.has('test')) return undefined;
  const steps = stepsOf('test', makefile, new Set());
  const testing = steps.filter(({ target }) => /^[\w-]*(?:test|check|lint)[\w-]*$/.test(target));
  return { steps, definition: testing.map(({ script }) => script).join('\n') };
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
