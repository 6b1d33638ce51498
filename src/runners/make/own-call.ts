import { basename } from 'node:path';
import { parseScript, type SimpleCommand } from '../../shell/syntax.ts';
import type { ProjectView } from '../runner.ts';
import { callsIn, type Recipe, testRecipe } from './recipe.ts';

/** Steps on which no test depends. */
const INCIDENTAL =
  /^(?:echo|printf|export|set|true|mkdir|rm|gofmt|golangci-lint|staticcheck|go (?:vet|fmt|clean|get|mod|build(?!.* -o))|cargo (?:fmt|clippy|check|build))(?: |$)/;
const PYTHON_CHORE =
  /^(?:\S*\/)?(?:(?:uv|poetry) run |python[\d.]* -m )?(?:find|touch|ruff|flake8|black|isort|mypy|pylint|venv|coverage erase|(?:uv )?pip[\d.]* install|uv sync|poetry install)(?: |$)/;

type IsTool = (argv: readonly string[]) => boolean;
type Plain = readonly [string, ...string[]];

/** Tells the calls of `<program> <subcommand>`. */
export function callOf(program: string, subcommand: string = 'test'): IsTool {
  return ([file = '', ...args]) =>
    basename(file) === basename(program) && args.find((word) => !/^[+-]/.test(word)) === subcommand;
}

/**
 * How the project calls its tool: as its recipe does, or plainly if it has none.
 * None when the recipe is a wrapper, or prepares something first. Then only the recipe can run the tests rightly.
 */
export function ownCalls(
  dir: string,
  view: ProjectView,
  plain: Plain,
  isTool: IsTool = callOf(plain[0]),
): SimpleCommand[] {
  const recipe = testRecipe(dir, view);
  if (!recipe) return [{ env: {}, argv: [...plain] }];
  const hasTool = (argv: string[]): boolean => argv.some((_, start) => isTool(argv.slice(start)));
  const calls = callsIn(recipe.steps, isTool).filter((call) => call !== undefined);
  return !preparesFirst(recipe, hasTool) && calls.length === commandsOf(recipe).filter(hasTool).length ? calls : [];
}

/** Whether something that the tests may need, such as a database, is set up before the tool is called. */
export function preparesFirst(recipe: Recipe, hasTool: (argv: string[]) => boolean): boolean {
  const commands = commandsOf(recipe);
  const earlier = commands.slice(0, Math.max(0, commands.findLastIndex(hasTool)));
  return !earlier.every(
    (argv) => hasTool(argv) || [INCIDENTAL, PYTHON_CHORE].some((step) => step.test(argv.join(' '))),
  );
}

/** The project's call, if it makes just one. */
export function ownCall(dir: string, view: ProjectView, plain: Plain, isTool?: IsTool): SimpleCommand | undefined {
  const calls = ownCalls(dir, view, plain, isTool);
  return calls.length === 1 ? calls[0] : undefined;
}

function commandsOf({ steps }: Recipe): string[][] {
  return steps.flatMap(({ script }) => parseScript(script).commands.map(({ argv }) => argv));
}
