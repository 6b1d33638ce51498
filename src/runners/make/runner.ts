import type { Runner } from '../runner.ts';
import { runWhole, selectAll } from '../shared/whole.ts';
import { make as ecosystem } from './ecosystem.ts';
import { testRecipe } from './recipe.ts';

/** A `test` recipe of make, just or Task that is more than a call of a tool that we know. */
export const make: Runner = {
  ...ecosystem,
  sources: ecosystem.code,
  detect(root, view) {
    const recipe = testRecipe(root, view);
    if (!recipe) return [];
    const { program, definition } = recipe;
    const command = `${program} test`;
    // Task would skip a task whose listed sources are unchanged, and call that a pass.
    const args = program === 'task' ? ['--force', 'test'] : ['test'];
    return [
      {
        runner: program,
        root,
        command,
        definition,
        select: selectAll,
        run: (_scope, job) => runWhole({ name: command, file: program, args, cwd: root }, job),
      },
    ];
  },
};
