import { join } from 'node:path';
import { ancestors, isWithin } from '../../system/paths.ts';
import type { ProjectView } from '../runner.ts';
import { memberFolders } from '../shared/members.ts';
import { djangoCallIn, isSite, sitesBelow } from './django.ts';
import { hasManifest, isUnpackaged, readPyproject } from './manifest.ts';
import { djangoRecipe, hasRecipe, type Recipe, recipeOfCall, scriptRecipe, type Tool } from './recipe.ts';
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
  if (view.ownCall?.dir === dir) {
    const own = recipeOfCall(view.ownCall, view);
    return own ? [projectIn(dir, findWorkspace(dir, view), [], view, own)] : [];
  }
  const isUnsaid = (folder: string): boolean => !saysHowToTest(folder, view) && !hasConftest(folder, view);
  const isOwnSite = (): boolean => isSite(dir, view) && ancestors(dir, view.top).slice(1).every(isUnsaid);
  if (!hasManifest(dir, view) && !isOwnSite() && !isUnpackaged(dir, view)) return [];
  const workspace = findWorkspace(dir, view);
  // Unless the root says how to run them together, members run apart: their test modules often share names.
  const together = workspace.members.length > 0 && saysHowToTest(workspace.root, view);
  const apart = workspace.members.filter((member) => !together || saysHowToTest(member, view));
  const sites = apart.length === 0 && isUnsaid(dir) && !djangoCallIn(dir, view) ? sitesBelow(dir, view) : [];
  const roots = sites.length > 0 ? sites : [workspace.root, ...apart];
  return roots.map((root) => projectIn(root, workspace, apart, view)).filter((one) => !onlyHoldsMembers(one, view));
}

function onlyHoldsMembers({ root, nested, recipe, settings }: Project, view: ProjectView): boolean {
  if (nested.length === 0 || recipe || settings.dir === root) return false;
  const isOwn = (path: string): boolean => !nested.some((member) => isWithin(member, path));
  return !view.files(root).some(({ path }) => settings.isTestFile(path) && isOwn(path));
}

function projectIn(root: string, workspace: Workspace, apart: string[], view: ProjectView, own?: Recipe): Project {
  const plain = readSettings(root, own, view);
  const usesPytest = plain.dir !== undefined || hasConftest(root, view);
  const recipe = own ?? scriptRecipe(root, view) ?? (usesPytest ? undefined : djangoRecipe(root, view));
  const settings = recipe === own ? plain : readSettings(root, recipe, view);
  const nested = apart.filter((member) => member !== root && isWithin(root, member));
  return { root, workspace, nested, tool: recipe?.tool ?? (usesPytest ? 'pytest' : undefined), recipe, settings };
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
  return hasRecipe(dir, view) || readSettings(dir, undefined, view).dir === dir;
}

function hasConftest(root: string, view: ProjectView): boolean {
  return ['.', 'tests', 'test'].some((folder) => view.read(join(root, folder, 'conftest.py')) !== undefined);
}

function withoutEndSlash(glob: string): string {
  return glob.replace(/\/$/, '');
}
