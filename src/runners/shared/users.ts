import { dirname, sep } from 'node:path';
import { isWithin } from '../../system/paths.ts';
import type { ProjectView, Suite } from '../runner.ts';
import { selectAll } from './whole.ts';

/** How the projects of one tool name each other by path, with no workspace around them. */
interface Links<Project> {
  manifest: string;
  findProject(dir: string, view: ProjectView): Project | undefined;
  foldersUsed(dir: string, manifest: string): string[];
}

/**
 * The project in `dir`, and the others in the repository that build on it. Those inside it, such as its examples and
 * fuzzers, are left out, as its own command leaves them out.
 */
export function withUsers<Project extends { root: string }>(
  dir: string,
  view: ProjectView,
  links: Links<Project>,
): Project[] {
  const own = links.findProject(dir, view);
  if (!own || own.root === view.top) return own ? [own] : [];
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

/** The suites in `dir`, and those of the projects that name it by its path, though they share no workspace. */
export function suitesWithUsers(
  dir: string,
  view: ProjectView,
  links: Omit<Links<unknown>, 'findProject'>,
  suitesIn: (dir: string, view: ProjectView) => Suite[],
): Suite[] {
  const own = suitesIn(dir, view);
  if (own.length === 0 || view.ownCall) return own;
  const [, ...users] = withUsers(dir, view, { ...links, findProject: (root) => ({ root }) });
  const isNew = ({ root }: Suite): boolean => own.every((suite) => suite.root !== root);
  const ofUsers = users.flatMap(({ root }) => suitesIn(root, view)).filter(isNew);
  // Imports are not followed out of a project's own workspace.
  return [...own, ...ofUsers.map((suite) => ({ ...suite, select: selectAll }))];
}
