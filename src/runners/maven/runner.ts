import { typed } from '../../commands/syntax.ts';
import type { Runner } from '../runner.ts';
import { maven as ecosystem } from './ecosystem.ts';
import { language } from './language.ts';
import { outline } from './outline.ts';
import { findProject } from './project.ts';
import { recorder } from './recording/functions.ts';
import { runModules } from './run.ts';
import { selectModules } from './selection.ts';

export const maven: Runner = {
  ...ecosystem,
  language,
  sources: /(?:\.(?:java|kt|scala|groovy)|[\\/]pom\.xml)$/,
  isCalledBy: ([program = '']) => /(^|\/)mvnw?$/.test(program),
  detect(dir, view) {
    const project = findProject(dir, view);
    if (!project) return [];
    return [
      {
        runner: 'maven',
        root: project.root,
        command: typed(project.call),
        definition: typed(project.call),
        outline,
        recorder,
        select: async (changed) => selectModules(project, changed),
        run: (scope, job) => runModules(project, scope, job),
      },
    ];
  },
};
