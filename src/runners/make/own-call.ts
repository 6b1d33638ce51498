import { basename } from 'node:path';
import { parseScript, quoteWord, type SimpleCommand } from '../../shell/syntax.ts';
import type { Site } from '../runner.ts';
import { recipeCall, testRecipe } from './recipe.ts';

/** Steps on which no test depends. */
const INCIDENTAL =
  /^(?:echo|printf|export|set|true|mkdir|rm|gofmt|golangci-lint|staticcheck|go (?:vet|fmt|clean|mod|build(?!.* -o))|cargo (?:fmt|clippy|check|build))(?: |$)/;

/**
 * How the project calls `<program> test`: as its Makefile does, or plainly if that has no test target.
 * Undefined when the recipe is a wrapper, or prepares something first. Then only make can run the tests rightly.
 */
export function ownCall(dir: string, site: Site, plain: readonly [string, ...string[]]): SimpleCommand | undefined {
  const recipe = testRecipe(dir, site);
  if (!recipe) return { env: {}, argv: [...plain] };
  const isTool = ([file = '', ...args]: string[]): boolean =>
    basename(file) === basename(plain[0]) && args.find((word) => !/^[+-]/.test(word)) === 'test';
  const commands = recipe.steps.flatMap(({ script }) => parseScript(script).commands.map(({ argv }) => argv));
  const position = commands.findIndex((argv) => argv.some((_, start) => isTool(argv.slice(start))));
  const unprepared = commands.slice(0, position).every((argv) => INCIDENTAL.test(argv.join(' ')));
  return unprepared ? recipeCall(dir, site, isTool) : undefined;
}

/** A call as a person would type it. */
export function typed({ env, argv }: SimpleCommand): string {
  const assignments = Object.entries(env).map(([name, value]) => `${name}=${quoteWord(value)}`);
  return [...assignments, ...argv.map(quoteWord)].join(' ');
}
