import { join } from 'node:path';
import { ancestors, isWithin } from '../../system/paths.ts';
import type { ProjectView } from '../runner.ts';
import { memberFolders } from '../shared/members.ts';
import { hasManifest, readPyproject } from './manifest.ts';
import { type Recipe, readRecipe, type Tool } from './recipe.ts';
import { readSettings, type Settings } from './settings.ts';

/** A folder that the test tool is started in. */
export interface Project {
  root: string;
  workspace: Workspace;
  /** Members below `root` that run their tests themselves. */
  nested: string[];
  /** Absent if the project does not say: then its environment decides. */
  tool?: Tool;
  recipe?: Recipe;
  settings: Settings;
}

/** Packages that may import each other: a uv workspace, or a project on its own. */
export interface Workspace {
  root: string;
  members: string[];
}

export function findProjects(dir: string, view: ProjectView): Project[] {
  if (!hasManifest(dir, view)) return [];
  const workspace = findWorkspace(dir, view);
  // Unless the root says how to run them together, members run apart: their test modules often share names.
  const together = workspace.members.length > 0 && saysHowToTest(workspace.root, view);
  const apart = workspace.members.filter((member) => !together || saysHowToTest(member, view));
  return [workspace.root, ...apart].flatMap((root) => {
    const recipe = readRecipe(root, view);
    if (recipe === 'foreign') return [];
    const settings = readSettings(root, recipe, view);
    const nested = apart.filter((member) => member !== root && isWithin(root, member));
    const tool = recipe?.tool ?? (settings.dir || hasConftest(root, view) ? 'pytest' : undefined);
    return { root, workspace, nested, tool, recipe, settings };
  });
}

function findWorkspace(dir: string, view: ProjectView): Workspace {
  for (const root of ancestors(dir, view.top)) {
    const declared = readPyproject(root, view).tool?.uv?.workspace;
    if (!declared) continue;
    const members = memberFolders(
      root,
      declared.members.map(withoutEndSlash),
      declared.exclude.map(withoutEndSlash),
    ).filter((member) => view.read(join(member, 'pyproject.toml')) !== undefined);
    if (root === dir || members.includes(dir)) return { root, members };
  }
  return { root: dir, members: [] };
}

function saysHowToTest(dir: string, view: ProjectView): boolean {
  return readRecipe(dir, view) !== undefined || readSettings(dir, undefined, view).dir === dir;
}

function hasConftest(root: string, view: ProjectView): boolean {
  return ['.', 'tests', 'test'].some((folder) => view.read(join(root, folder, 'conftest.py')) !== undefined);
}

function withoutEndSlash(glob: string): string {
  return glob.replace(/\/$/, '');
}
