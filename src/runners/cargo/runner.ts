import { typed } from '../make/own-call.ts';
import type { Runner } from '../runner.ts';
import { withoutStrayLockfile } from './lockfile.ts';
import { readCrates } from './metadata.ts';
import { outline } from './outline.ts';
import { findProject } from './project.ts';
import { runTargets } from './run.ts';
import { selectTargets } from './selection.ts';

export const cargo: Runner = {
  name: 'cargo',
  sources: /(?:\.rs|[\\/]Cargo\.(?:toml|lock))$/,
  detect(dir, site) {
    const project = findProject(dir, site);
    if (!project) return [];
    return [
      {
        runner: 'cargo',
        root: project.root,
        command: typed(project.call),
        definition: typed(project.call),
        dialect: { outline },
        select: async (changed, job) => selectTargets(project, await readCrates(project, job), changed),
        run: (scope, job) => withoutStrayLockfile(project, job, () => runTargets(project, scope, job)),
      },
    ];
  },
};
