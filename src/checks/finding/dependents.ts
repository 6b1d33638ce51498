import { join } from 'node:path';
import { readPackage } from '../../runners/javascript/manifest.ts';
import { dependents, findWorkspace } from '../../runners/javascript/workspace.ts';
import { RUNNERS } from '../../runners/list.ts';
import type { ProjectView } from '../../runners/runner.ts';
import { usersOf } from '../../runners/shared/users.ts';
import { ancestors } from '../../system/paths.ts';

/** The folders of the projects that use the one around `dir`, in its workspace or by its path. A changed signature shows there. */
export function dependentFolders(dir: string, view: ProjectView): string[] {
  const folders = ancestors(dir, view.top);
  const [owner] = folders.flatMap((folder) => readPackage(folder, view.read) ?? []);
  const members = owner ? dependents(owner, findWorkspace(owner, view)).map((member) => member.dir) : [];
  const users = RUNNERS.flatMap(({ links }) => {
    const root = links && folders.find((folder) => view.read(join(folder, links.manifest)) !== undefined);
    return links && root ? usersOf(root, view, links) : [];
  });
  return [...new Set([...members, ...users])];
}
