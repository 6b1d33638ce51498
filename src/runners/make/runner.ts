import type { Runner } from '../runner.ts';
import { runWhole, selectAll } from '../shared/whole.ts';
import { make as ecosystem } from './ecosystem.ts';
import { testRecipe } from './recipe.ts';

const COMMAND = 'make test';

export const make: Runner = {
  ...ecosystem,
  sources: ecosystem.code,
  detect(root, view) {
    const recipe = testRecipe(root, view);
    if (!recipe) return [];
    return [
      {
        runner: 'make',
        root,
        command: COMMAND,
        definition: recipe.definition,
        select: selectAll,
        run: (_scope, job) => runWhole({ name: COMMAND, file: 'make', args: ['test'], cwd: root }, job),
      },
    ];
  },
};
