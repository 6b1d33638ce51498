import type { Job, Run, Runner } from '../runner.ts';
import { runWhole, selectAll } from '../shared/whole.ts';
import { make as ecosystem } from './ecosystem.ts';
import { type Recipe, testRecipe } from './recipe.ts';

/** A `test` recipe of make, just or Task, in a project whose test tools we do not know. */
export const make: Runner = {
  ...ecosystem,
  sources: ecosystem.code,
  detect(root, view) {
    const recipe = testRecipe(root, view);
    if (!recipe) return [];
    const { argv, command, definition } = recipe;
    return [{ runner: argv[0], root, command, definition, select: selectAll, run: (_, job) => runRecipe(recipe, job) }];
  },
};

export function runRecipe({ command, argv: [file, ...args], dir }: Recipe, job: Job): Promise<Run> {
  return runWhole({ name: command, file, args, cwd: dir }, job);
}
