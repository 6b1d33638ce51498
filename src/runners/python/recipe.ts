import { basename } from 'node:path';
import { parseScript, quoteWord } from '../../shell/syntax.ts';
import { preparesFirst } from '../make/own-call.ts';
import { recipeCall, testRecipe } from '../make/recipe.ts';
import type { ProjectView } from '../runner.ts';

export type Tool = 'pytest' | 'unittest';

/** How the `test` target of a Makefile calls the tool. */
export interface Recipe {
  tool: Tool;
  args: string[];
  env: Record<string, string>;
  /** The interpreter or the tool, if the recipe gives its path. */
  program?: string;
  text: string;
}

const PYTHON = /^(python|pypy)[\d.]*$/;
/** Launchers that only pick the project's environment or measure coverage, with the options that do no more. */
const LAUNCHER = new RegExp(
  [
    String.raw`^(uv run( (--(frozen|locked|no-sync|dev|all-\w+|active|offline|quiet)|-q|--(extra|group)[ =]\S+))*( --)? |poetry run )?`,
    String.raw`(\S*(python|pypy)[\d.]*( -[Bu])* -m )?(\S*coverage run( --?[\w-]+(=\S+)?)*? -m )?$`,
  ].join(''),
);

/** `foreign`: the tool runs behind a wrapper, after some set-up, or with values that only make knows, so make has to run it. */
export function readRecipe(dir: string, view: ProjectView): Recipe | 'foreign' | undefined {
  const call = recipeCall(dir, view, (argv) => toolIndex(argv) >= 0);
  if (!call) return callsTool(dir, view) ? 'foreign' : undefined;
  const recipe = testRecipe(dir, view);
  if (recipe && preparesFirst(recipe, (argv) => toolIndex(argv) >= 0)) return 'foreign';
  const { argv, env } = call;
  const index = toolIndex(argv);
  const launcher = argv.slice(0, index).map((word) => `${word} `);
  if (!LAUNCHER.test(launcher.join(''))) return 'foreign';
  const variables = Object.entries(env).map(([name, value]) => `${name}=${quoteWord(value)}`);
  return {
    tool: argv[index] === 'unittest' ? 'unittest' : 'pytest',
    args: argv.slice(index + 1),
    env,
    program: argv.slice(0, index + 1).find((word) => word.includes('/') && isProgram(basename(word))),
    text: [...variables, ...argv.map(quoteWord)].join(' '),
  };
}

function callsTool(dir: string, view: ProjectView): boolean {
  const steps = testRecipe(dir, view)?.steps ?? [];
  return steps.some(({ script }) => parseScript(script).commands.some(({ argv }) => toolIndex(argv) >= 0));
}

function toolIndex(argv: readonly string[]): number {
  if (argv[0] === 'echo' || (argv.includes('install') && argv.some((word) => /pip[\d.]*$/.test(word)))) return -1;
  return argv.findIndex((word, index) => isPytest(basename(word)) || (word === 'unittest' && argv[index - 1] === '-m'));
}

function isPytest(name: string): boolean {
  return name === 'pytest' || name === 'py.test';
}

function isProgram(name: string): boolean {
  return isPytest(name) || PYTHON.test(name);
}
