import { readPackage } from '../../runners/javascript/manifest.ts';
import { dependents, findWorkspace } from '../../runners/javascript/workspace.ts';
import type { ProjectView } from '../../runners/runner.ts';
import { ancestors } from '../../system/paths.ts';

/** The folders of the workspace's packages that use the one around `dir`: a changed signature shows there. */
export function dependentFolders(dir: string, view: ProjectView): string[] {
  const [owner] = ancestors(dir, view.top).flatMap((folder) => readPackage(folder, view.read) ?? []);
  return owner ? dependents(owner, findWorkspace(owner, view)).map((member) => member.dir) : [];
}
