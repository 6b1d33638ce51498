// Reads as much of a justfile as can be known without running just.

import { join } from 'node:path';
import type { ProjectView } from '../runner.ts';
import { JUSTFILES } from './ecosystem.ts';
import type { RecipeStep } from './step.ts';
import { UNKNOWN } from './variables.ts';

interface JustRecipe {
  parameters: string;
  dependencies: string;
  lines: string[];
  /** An attribute or a shebang may change where and how its lines run. */
  isSpecial: boolean;
}

const ASSIGNMENT = /^(export +)?([\w-]+) *:= *(.*?) *$/gm;
const RECIPE =
  /^((?:\[.*\]\n)*)@?([\w-]+)((?: +[+*$]*[\w-]+(?:=(?:"[^"]*"|'[^']*'|[^\s:]+))?)*) *:(?!=)(.*)((?:\n+[ \t].*)*)/gm;
const PARAMETER = /([+*]?)(\$?)([\w-]+)(?:=("[^"]*"|'[^']*'|\S+))?/g;
const HARMLESS_ATTRIBUTES = /\[(group|doc|private|default|no-exit-message)\b.*\]\n/g;
/** With these, a line runs in another folder or environment than its text shows. */
const CHANGES_CONTEXT = /^(set +(dotenv-|working-directory|export)|import\b)/m;

/** Undefined unless `dir` has a justfile with a `test` recipe. */
export function justSteps(dir: string, view: ProjectView): RecipeStep[] | undefined {
  const source = JUSTFILES.map((name) => view.read(join(dir, name))).find(Boolean);
  const text = source?.replaceAll('\r', '').replace(/\\\n\s*/g, ' ') ?? '';
  const recipes = recipesIn(text);
  const assigned = [...text.matchAll(ASSIGNMENT)].map(([, isExported, name = '', value]) => ({
    name,
    value: textOf(value),
    isExported,
  }));
  const visited = new Set<string>();

  function stepsOf(target: string): RecipeStep[] {
    const recipe = recipes.get(target);
    if (!recipe) return [{ target, script: UNKNOWN, env: {} }];
    if (visited.has(target)) return [];
    visited.add(target);
    const given = [...recipe.parameters.matchAll(PARAMETER)].map(([, variadic, isExported, name = '', value]) => ({
      name,
      value: variadic === '*' && !value ? '' : textOf(value),
      isExported,
    }));
    const variables = [...assigned, ...given];
    const env = Object.fromEntries(variables.flatMap((one) => (one.isExported ? [[one.name, one.value]] : [])));
    const expand = (line: string): string =>
      line
        .replace(/\{\{ *(.*?) *\}\}/g, (_, word) => variables.findLast(({ name }) => name === word)?.value ?? UNKNOWN)
        .replace(/"?\$@"?/g, '');
    const doubt = recipe.isSpecial || CHANGES_CONTEXT.test(text) ? `${UNKNOWN} ` : '';
    return [
      ...(recipe.dependencies.replace(/#.*/, '').match(/\(.*?\)|[\w-]+/g) ?? []).flatMap(stepsOf),
      ...recipe.lines.map((line) => ({ target, script: doubt + expand(line), env })),
    ];
  }
  return recipes.has('test') ? stepsOf('test') : undefined;
}

function recipesIn(text: string): Map<string, JustRecipe> {
  const entries = [...text.matchAll(RECIPE)].map(
    ([, attributes = '', name = '', parameters = '', dependencies = '', body = '']): [string, JustRecipe] => {
      const lines = body.split('\n').map((line) => line.replace(/^[\s@-]+/, ''));
      const isSpecial = attributes.replace(HARMLESS_ATTRIBUTES, '') !== '' || body.trimStart().startsWith('#!');
      return [name, { parameters, dependencies, lines: lines.filter((line) => /^[^#]/.test(line)), isSpecial }];
    },
  );
  return new Map(entries);
}

function textOf(expression = ''): string {
  const [, doubleQuoted, singleQuoted] = /^"([^"\\]*)"$|^'([^']*)'$/.exec(expression) ?? [];
  return doubleQuoted ?? singleQuoted ?? UNKNOWN;
}
