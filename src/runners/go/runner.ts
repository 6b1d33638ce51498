import type { Runner } from '../runner.ts';
import { outline } from './outline.ts';
import { findProject } from './project.ts';
import { runPackages } from './run.ts';
import { selectPackages } from './selection.ts';

export const go: Runner = {
  name: 'go',
  sources: /(?:\.go|[\\/]go\.(?:mod|sum|work))$/,
  detect(dir, site) {
    const project = findProject(dir, site);
    if (!project) return [];
    return [
      {
        runner: 'go',
        root: project.root,
        command: project.command,
        definition: project.command,
        dialect: { outline },
        select: async (changed) => selectPackages(project, changed),
        run: (scope, job) => runPackages(project, scope, job),
      },
    ];
  },
};
