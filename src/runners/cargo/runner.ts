import { join } from 'node:path';
import { typed } from '../../commands/syntax.ts';
import type { Links, Runner, Suite } from '../runner.ts';
import { withUsers } from '../shared/users.ts';
import { cargo as ecosystem } from './ecosystem.ts';
import { language } from './language.ts';
import { withoutStrayLockfile } from './lockfile.ts';
import { readCrates } from './metadata.ts';
import { runNextest } from './nextest.ts';
import { outline } from './outline.ts';
import { findProject, foldersUsed, isCargoCall, type Project } from './project.ts';
import { runTargets } from './run.ts';
import { selectTargets } from './selection.ts';

const links: Links = { manifest: 'Cargo.toml', foldersUsed };

export const cargo: Runner = {
  ...ecosystem,
  language,
  sources: /(?:\.rs|[\\/]Cargo\.(?:toml|lock))$/,
  isCalledBy: isCargoCall,
  links,
  detect: (dir, view) => withUsers(dir, view, { ...links, findProject }).map(suiteOf),
  // Cargo would take the copy's build for the project's own if they shared a folder.
  envInCopy: ({ cache }) => ({ CARGO_TARGET_DIR: join(cache, 'target') }),
};

function suiteOf(project: Project): Suite {
  const usesNextest = project.subcommand.includes('nextest');
  const run = usesNextest ? runNextest : runTargets;
  return {
    runner: usesNextest ? 'nextest' : 'cargo',
    root: project.root,
    command: typed(project.call),
    definition: typed(project.call),
    outline,
    select: async (changed, job) => selectTargets(project, await readCrates(project, job), changed),
    run: (scope, job) => withoutStrayLockfile(project, job, () => run(project, scope, job)),
  };
}
