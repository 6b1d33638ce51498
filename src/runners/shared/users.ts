import { dirname, sep } from 'node:path';
import { isWithin } from '../../system/paths.ts';
import type { Links, ProjectView, Suite } from '../runner.ts';
import { selectAll } from './whole.ts';

/**
 * The project in `dir`, and the others in the repository that build on it. Those inside it, such as its examples and
 * fuzzers, are left out, as its own command leaves them out.
 */
export function withUsers<Project extends { root: string }>(
  dir: string,
  view: ProjectView,
  links: Links & { findProject(dir: string, view: ProjectView): Project | undefined },
): Project[] {
  const own = links.findProject(dir, view);
  if (!own || own.root === view.top || view.ownCall) return own ? [own] : [];
  const others = view
    .files(view.top)
    .filter(({ path }) => path.endsWith(sep + links.manifest) && !isWithin(own.root, path))
    .map(({ path }) => ({ dir: dirname(path), uses: links.foldersUsed(dirname(path), view.read(path) ?? '') }));
  const projects = new Map([[own.root, own]]);
  for (const root of projects.keys()) {
    for (const other of others) {
      const isUser = !isWithin(root, other.dir) && other.uses.some((folder) => isWithin(root, folder));
      const user = isUser ? links.findProject(other.dir, view) : undefined;
      if (user && !projects.has(user.root)) projects.set(user.root, user);
    }
  }
  return [...projects.values()];
}

/** The folders of those others. */
export function usersOf(dir: string, view: ProjectView, links: Links): string[] {
  return withUsers(dir, view, { ...links, findProject: (root) => ({ root }) })
    .slice(1)
    .map(({ root }) => root);
}

/** The suites in `dir`, and those of the projects that name it by its path, though they share no workspace. */
export function suitesWithUsers(
  dir: string,
  view: ProjectView,
  links: Links,
  suitesIn: (dir: string, view: ProjectView) => Suite[],
): Suite[] {
  const own = suitesIn(dir, view);
  if (own.length === 0 || view.ownCall) return own;
  const isNew = ({ root }: Suite): boolean => own.every((suite) => suite.root !== root);
  const ofUsers = usersOf(dir, view, links)
    .flatMap((root) => suitesIn(root, view))
    .filter(isNew);
  // Imports are not followed out of a project's own workspace.
  return [...own, ...ofUsers.map((suite) => ({ ...suite, select: selectAll }))];
}
