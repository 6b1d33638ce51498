import { basename } from 'node:path';
import { type SimpleCommand, typed } from '../../commands/syntax.ts';
import { callsIn, hasExpansion, testRecipe, testScript } from '../make/recipe.ts';
import type { Call, ProjectView } from '../runner.ts';
import { djangoCallIn, isDjangoCall } from './django.ts';

/** The first of Django's arguments is the script that runs its tests. */
export type Tool = 'pytest' | 'unittest' | 'django';

/** How the project calls the tool. */
export interface Recipe {
  tool: Tool;
  args: string[];
  env: Record<string, string>;
  /** The interpreter or the tool, if the recipe gives its path. */
  program?: string;
  text: string;
}

export const TOOL_NAMES: RegExp = /\b(py\.?test|unittest|manage\.py|run_?tests\.py)\b/;
const PYTHON = /^(python|pypy)[\d.]*$/;
/** Launchers that only pick the project's environment or measure coverage, with the options that do no more. */
const LAUNCHER = new RegExp(
  [
    String.raw`^(uv run( (--(frozen|locked|no-sync|dev|all-\w+|active|offline|quiet)|-q|--(extra|group)[ =]\S+))*( --)? |poetry run )?`,
    String.raw`((.*\/)?(python|pypy)[\d.]*( -[Bu]| -W ?\S+)*( -m)? )?((.*\/)?coverage run( --?[\w-]+(=\S+)?)*?( -m)? )?$`,
  ].join(''),
);

/** Undefined unless we can make the call in its launcher's stead. */
export function recipeOfCall(call: Call, view: ProjectView): Recipe | undefined {
  const index = toolIndex(call.argv, call.dir, view);
  const launcher = call.argv.slice(0, index).map((word) => `${word} `);
  const runsTests = index >= 0 && !call.argv.some((word) => /^--(version|help)$/.test(word));
  return runsTests && LAUNCHER.test(launcher.join('')) ? recipeOf(call, index) : undefined;
}

export function hasRecipe(dir: string, view: ProjectView): boolean {
  return !!testRecipe(dir, view)?.steps.some(({ script }) => TOOL_NAMES.test(script));
}

/** pytest, with the variables that a test script gives it, for where the script itself may not be run. */
export function scriptRecipe(dir: string, view: ProjectView): Recipe | undefined {
  const script = testScript(dir, view);
  const [call, ...others] = (script ? callsIn(script) : []).filter((one) => recipeOfCall(one, view)?.tool === 'pytest');
  const plain = call && { ...call, argv: ['python3', '-m', 'pytest'] };
  return plain && others.length === 0 && Object.keys(plain.env).length > 0 && !hasExpansion(plain)
    ? recipeOf(plain, 2)
    : undefined;
}

export function djangoRecipe(dir: string, view: ProjectView): Recipe | undefined {
  const call = djangoCallIn(dir, view);
  return call && recipeOf({ env: {}, argv: ['python3', ...call] }, 1);
}

/** `index` is that of the word which names the tool. */
function recipeOf(call: SimpleCommand, index: number): Recipe {
  const { argv, env } = call;
  const word = argv[index] ?? '';
  const tool = word === 'unittest' ? word : isPytest(basename(word)) ? 'pytest' : 'django';
  const warnings = argv
    .slice(0, index)
    .join(' ')
    .match(/(?<= -W ?)\S+/g);
  return {
    tool,
    args: argv.slice(tool === 'django' ? index : index + 1),
    env: warnings ? { ...env, PYTHONWARNINGS: warnings.join() } : env,
    program: argv.slice(0, index + 1).find((one) => one.includes('/') && isProgram(basename(one))),
    text: typed(call),
  };
}

function toolIndex(argv: readonly string[], dir: string, view: ProjectView): number {
  if (argv[0] === 'echo' || (argv.includes('install') && argv.some((word) => /pip[\d.]*$/.test(word)))) return -1;
  return argv.findIndex(
    (word, index) =>
      isPytest(basename(word)) ||
      (word === 'unittest' && argv[index - 1] === '-m') ||
      isDjangoCall(argv.slice(index), dir, view),
  );
}

function isPytest(name: string): boolean {
  return name === 'pytest' || name === 'py.test';
}

function isProgram(name: string): boolean {
  return isPytest(name) || PYTHON.test(name);
}
