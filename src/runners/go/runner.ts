import type { Links, Runner, Suite } from '../runner.ts';
import { callOf } from '../shared/own-call.ts';
import { withUsers } from '../shared/users.ts';
import { go as ecosystem } from './ecosystem.ts';
import { language } from './language.ts';
import { outline } from './outline.ts';
import { findProject, type Project, replacementsIn } from './project.ts';
import { recorder } from './recording/functions.ts';
import { runPackages } from './run.ts';
import { selectPackages } from './selection.ts';

const links: Links = { manifest: 'go.mod', foldersUsed };

export const go: Runner = {
  ...ecosystem,
  language,
  sources: /(?:\.go|[\\/]go\.(?:mod|sum|work))$/,
  isCalledBy: callOf('go'),
  links,
  detect: (dir, view) => withUsers(dir, view, { ...links, findProject }).map(suiteOf),
};

function foldersUsed(dir: string, manifest: string): string[] {
  return replacementsIn(dir, manifest).map((replacement) => replacement.dir);
}

function suiteOf(project: Project): Suite {
  return {
    runner: 'go',
    root: project.root,
    command: project.command,
    definition: project.command,
    outline,
    recorder,
    select: async (changed) => selectPackages(project, changed),
    run: (scope, job) => runPackages(project, scope, job),
  };
}
