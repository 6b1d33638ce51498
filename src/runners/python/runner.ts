import type { Links, ProjectView, Runner, Suite } from '../runner.ts';
import { suitesWithUsers } from '../shared/users.ts';
import { bytecodeOf } from './bytecode.ts';
import { python as ecosystem } from './ecosystem.ts';
import { envInCopy, installLists } from './environments.ts';
import { activation, seemsToHavePytest } from './interpreter.ts';
import { language } from './language.ts';
import { foldersUsed } from './manifest.ts';
import { outline } from './outline.ts';
import { findProjects, type Project } from './project.ts';
import { TOOL_NAMES } from './recipe.ts';
import { recorder } from './recording.ts';
import { runTests, warmUp } from './run.ts';
import { selectByImports } from './selection.ts';

const links: Links = { manifest: 'pyproject.toml', foldersUsed };

/** pytest, Django's runner, or unittest where the project's environment has no pytest. */
export const python: Runner = {
  ...ecosystem,
  language,
  sources: ecosystem.code,
  isCalledBy: (argv) => argv.some((word) => /\b(py\.?test|unittest)$|\.py$/.test(word)),
  toolNames: TOOL_NAMES,
  activation,
  links,
  detect: (dir, view) => suitesWithUsers(dir, view, links, suitesIn),
  installLists,
  compiledFrom: bytecodeOf,
  envInCopy,
};

function suitesIn(dir: string, view: ProjectView): Suite[] {
  return findProjects(dir, view).map((project) => suiteOf(project, view));
}

function suiteOf(project: Project, view: ProjectView): Suite {
  const { root, recipe, settings } = project;
  const runner = project.tool ?? (seemsToHavePytest(root, view) ? 'pytest' : 'unittest');
  return {
    runner,
    root,
    command: recipe?.text ?? `python3 -m ${runner}`,
    definition: [recipe?.text, settings.text].filter(Boolean).join('\n'),
    outline: (path, source) => outline(path, source, settings),
    hasFileUnits: true,
    recorder,
    select: async (changed) => selectByImports(changed, project, view),
    warmUp: (job) => warmUp(project, view, job),
    run: (scope, job) => runTests(scope, project, view, job),
  };
}
