import { basename, join } from 'node:path';
import { type SimpleCommand, typed } from '../../shell/syntax.ts';
import { preparesFirst } from '../make/own-call.ts';
import { callsIn, testRecipe } from '../make/recipe.ts';
import type { ProjectView } from '../runner.ts';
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

const TEST_SCRIPTS = ['scripts/test.sh', 'scripts/test'];
const PYTHON = /^(python|pypy)[\d.]*$/;
/** Launchers that only pick the project's environment or measure coverage, with the options that do no more. */
const LAUNCHER = new RegExp(
  [
    String.raw`^(uv run( (--(frozen|locked|no-sync|dev|all-\w+|active|offline|quiet)|-q|--(extra|group)[ =]\S+))*( --)? |poetry run )?`,
    String.raw`(\S*(python|pypy)[\d.]*( -[Bu]| -W ?\S+)*( -m)? )?(\S*coverage run( --?[\w-]+(=\S+)?)*?( -m)? )?$`,
  ].join(''),
);

/** `foreign`: the tool runs behind a wrapper, after some set-up, or with values that only make knows, so make has to run it. */
export function readRecipe(dir: string, view: ProjectView): Recipe | 'foreign' | undefined {
  const recipe = testRecipe(dir, view);
  if (!recipe) return undefined;
  const indexIn = (argv: readonly string[]): number => toolIndex(argv, dir, view);
  const hasTool = (argv: readonly string[]): boolean => indexIn(argv) >= 0;
  const [call] = callsIn(recipe.steps, hasTool);
  if (!call) return callsIn(recipe.steps, hasTool).length > 0 ? 'foreign' : undefined;
  const index = indexIn(call.argv);
  const launcher = call.argv.slice(0, index).map((word) => `${word} `);
  return preparesFirst(recipe, hasTool) || !LAUNCHER.test(launcher.join('')) ? 'foreign' : recipeOf(call, index);
}

/** pytest, with the variables that the project's test script gives it. Nothing else of the script is followed. */
export function scriptRecipe(dir: string, view: ProjectView): Recipe | undefined {
  const script = TEST_SCRIPTS.map((name) => view.read(join(dir, name))).find(Boolean) ?? '';
  const callsPytest = (argv: readonly string[]): boolean => isPytest(basename(argv[toolIndex(argv, dir, view)] ?? ''));
  const [call, ...others] = callsIn([{ target: 'test', script, env: {} }], callsPytest);
  if (!call || others.length > 0 || Object.keys(call.env).length === 0) return undefined;
  return recipeOf({ env: call.env, argv: ['python3', '-m', 'pytest'] }, 2);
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
