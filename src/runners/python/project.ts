import { join } from 'node:path';
import { ancestors, isWithin } from '../../system/paths.ts';
import type { Site } from '../runner.ts';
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

export function findProjects(dir: string, site: Site): Project[] {
  if (!hasManifest(dir, site)) return [];
  const workspace = findWorkspace(dir, site);
  // Unless the root says how to run them together, members run apart: their test modules often share names.
  const together = workspace.members.length > 0 && saysHowToTest(workspace.root, site);
  const apart = workspace.members.filter((member) => !together || saysHowToTest(member, site));
  return [workspace.root, ...apart].flatMap((root) => {
    const recipe = readRecipe(root, site);
    if (recipe === 'foreign') return [];
    const settings = readSettings(root, recipe, site);
    const nested = apart.filter((member) => member !== root && isWithin(root, member));
    const tool = recipe?.tool ?? (settings.dir || hasConftest(root, site) ? 'pytest' : undefined);
    return { root, workspace, nested, tool, recipe, settings };
  });
}

function findWorkspace(dir: string, site: Site): Workspace {
  for (const root of ancestors(dir, site.top)) {
    const declared = readPyproject(root, site).tool?.uv?.workspace;
    if (!declared) continue;
    const members = memberFolders(
      root,
      declared.members.map(withoutEndSlash),
      declared.exclude.map(withoutEndSlash),
    ).filter((member) => site.read(join(member, 'pyproject.toml')) !== undefined);
    if (root === dir || members.includes(dir)) return { root, members };
  }
  return { root: dir, members: [] };
}

function saysHowToTest(dir: string, site: Site): boolean {
  return readRecipe(dir, site) !== undefined || readSettings(dir, undefined, site).dir === dir;
}

function hasConftest(root: string, site: Site): boolean {
  return ['.', 'tests', 'test'].some((folder) => site.read(join(root, folder, 'conftest.py')) !== undefined);
}

function withoutEndSlash(glob: string): string {
  return glob.replace(/\/$/, '');
}
