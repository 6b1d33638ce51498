import { typed } from '../make/own-call.ts';
import type { Runner, Suite } from '../runner.ts';
import { withUsers } from '../shared/users.ts';
import { withoutStrayLockfile } from './lockfile.ts';
import { readCrates } from './metadata.ts';
import { outline } from './outline.ts';
import { findProject, foldersUsed, type Project } from './project.ts';
import { runTargets } from './run.ts';
import { selectTargets } from './selection.ts';

export const cargo: Runner = {
  name: 'cargo',
  sources: /(?:\.rs|[\\/]Cargo\.(?:toml|lock))$/,
  detect: (dir, view) => withUsers(dir, view, { manifest: 'Cargo.toml', findProject, foldersUsed }).map(suiteOf),
};

function suiteOf(project: Project): Suite {
  return {
    runner: 'cargo',
    root: project.root,
    command: typed(project.call),
    definition: typed(project.call),
    outline,
    select: async (changed, job) => selectTargets(project, await readCrates(project, job), changed),
    run: (scope, job) => withoutStrayLockfile(project, job, () => runTargets(project, scope, job)),
  };
}
