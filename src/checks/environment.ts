import { delimiter, join } from 'node:path';
import { envInCopy } from '../runners/python/environments.ts';
import { findInterpreter } from '../runners/python/interpreter.ts';
import { findProjects } from '../runners/python/project.ts';
import { readSettings } from '../runners/python/settings.ts';
import type { Job, ProjectView } from '../runners/runner.ts';
import type { Mask } from '../system/masking.ts';
import { ancestors } from '../system/paths.ts';
import type { Environment } from '../system/process.ts';
import type { Check } from './checker.ts';

/** Where a check runs: in the project, or in a copy of it. */
export interface Site extends Job {
  view: ProjectView;
  /** The workspace's root, or that of its copy. */
  top: string;
  pathOf(path: string): string;
  mask: Mask;
}

/** The project's own tools come first, and their caches go to ours. Gives advice if its environment is not there. */
export async function environmentOf(check: Check, site: Site): Promise<{ env: Environment } | { advice: string }> {
  const { view, top, cache, pathOf } = site;
  const python = await pythonOf(check, site);
  if ('advice' in python && check.checker.isPython) return python;
  const activated = { ...site.env, ...('env' in python && python.env) };
  const bins = ancestors(check.dir).map((dir) => join(pathOf(dir), 'node_modules', '.bin'));
  return {
    env: {
      ...activated,
      ...(top !== view.top && envInCopy({ top: view.top, root: check.dir, env: activated, cache, pathOf })),
      PATH: [...bins, activated.PATH].join(delimiter),
      NO_COLOR: '1',
      FORCE_COLOR: undefined,
      PYTHONDONTWRITEBYTECODE: '1',
      MYPY_CACHE_DIR: join(cache, 'mypy'),
      RUFF_CACHE_DIR: join(cache, 'ruff'),
    },
  };
}

function pythonOf({ dir: root }: Check, site: Site): ReturnType<typeof findInterpreter> {
  const { view } = site;
  const project = findProjects(root, view).find((one) => one.root === root) ?? {
    root,
    workspace: { root, members: [] },
    nested: [],
    settings: readSettings(root, undefined, view),
  };
  return findInterpreter(project, view, site);
}
