import { basename, join, resolve } from 'node:path';
import { ancestors, isWithin, relativePosix } from '../../system/paths.ts';
import { readPackage } from './manifest.ts';
import type { Project } from './project.ts';
import type { Trace } from './protocol.ts';
import { CODE_FILE, scanFile } from './selection/scan.ts';

/** Code that goes into no build, by its path in its package. */
const UNBUILT =
  /(^|\/)(__\w+__|tests?|specs?|e2e|fixtures|examples?|bench(marks?)?|docs)\/|^scripts\/|\.config\.|(^|\/)\./;
/** A project that commits its build still calls it this. */
const BUILD_BY_NAME = 'dist';

export function planTrace(project: Project, files: readonly string[]): Trace {
  const sources = files.filter((path) => CODE_FILE.test(path));
  return { files: [...files], sources, builds: [...new Set(sources.flatMap((path) => buildsOf(path, project)))] };
}

/** The folders of build output through which the package of `source` is used. */
export function buildsOf(source: string, { view, workspace }: Project): string[] {
  const owner = ancestors(source, workspace.root.dir)
    .slice(1)
    .flatMap((dir) => readPackage(dir, view.read) ?? [])
    .find(({ name, entries }) => name || entries.length > 0);
  if (!owner || UNBUILT.test(relativePosix(owner.dir, source))) return [];
  const listed = view.files(owner.dir);
  if (listed.some((file) => file.path === source && scanFile(file).holdsTests && !scanFile(file).exports)) return [];

  const tops = owner.entries.flatMap((entry) => {
    const [top, ...below] = relativePosix(owner.dir, resolve(owner.dir, entry)).split('/');
    return top && top !== '..' && (below.length > 0 || !top.includes('.')) ? join(owner.dir, top) : [];
  });
  const isOutput = (folder: string): boolean =>
    basename(folder) === BUILD_BY_NAME || !listed.some(({ path }) => isWithin(folder, path));
  return [...new Set(tops)].filter((folder) => !isWithin(folder, source) && isOutput(folder));
}
