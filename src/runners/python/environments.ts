import { existsSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { entriesOf, readText } from '../../system/files.ts';
import { ancestors, isWithin } from '../../system/paths.ts';
import type { Environment } from '../../system/process.ts';
import { homeFolder } from '../../system/state-folder.ts';
import type { ProjectCopy } from '../runner.ts';

/** These come first where a project has several. */
export const USUAL_ENVIRONMENTS: readonly string[] = ['.venv', 'venv', 'env', '.env'];

/** The file in a suite's cache that names the environment which Poetry keeps for it. */
export const POETRY_NOTE = 'poetry-environment';
const FINDER = /^_+editable.*\.py$/;
const MAPPED = /'([\w.]+)'[:,] '([^']+)'/g;

/** The virtual environments directly in `dir`, whatever their names. */
export function environmentsIn(dir: string): string[] {
  return entriesOf(dir)
    .filter((entry) => !entry.isFile())
    .map(({ name }) => join(dir, name))
    .filter((folder) => existsSync(join(folder, 'pyvenv.cfg')));
}

export function installLists(root: string): string[] {
  return environmentsIn(root).flatMap(packageFolders);
}

/** An editable install leads back to the original. On PYTHONPATH, the copy's own folders are searched before it. */
export function envInCopy({ top, root, env, cache, pathOf }: ProjectCopy): Environment {
  const prefixes = [
    ...ancestors(root, top).flatMap(environmentsIn),
    ...[env.VIRTUAL_ENV, env.UV_PROJECT_ENVIRONMENT, readText(join(cache, POETRY_NOTE))].flatMap((dir) => dir || []),
    ...(env.PATH ?? '').split(delimiter).map((dir) => dirname(dir)),
    join(homeFolder(env), '.local'),
  ];
  const isOwn = (path: string): boolean => isAbsolute(path) && isWithin(top, path) && !path.includes('site-packages');
  const installed = [...new Set(prefixes)].flatMap((dir) => packageFolders(resolve(root, dir))).flatMap(editablesIn);
  const folders = [...(env.PYTHONPATH?.split(delimiter) ?? []), ...installed.filter(isOwn)];
  const moved = new Set(folders.map((folder) => (isOwn(folder) ? pathOf(folder) : folder)));
  return moved.size > 0 ? { PYTHONPATH: [...moved].join(delimiter) } : {};
}

function packageFolders(prefix: string): string[] {
  const versions = entriesOf(join(prefix, 'lib')).filter(({ name }) => /^(python|pypy)/.test(name));
  const libs = [...versions.map(({ name }) => join(prefix, 'lib', name)), join(prefix, 'Lib')];
  return libs.flatMap((lib) => [join(lib, 'site-packages'), join(lib, 'dist-packages')]).filter(existsSync);
}

/** The folders that `.pth` files add to the path, and those that hold what a finder of setuptools or Hatch maps. */
function editablesIn(packages: string): string[] {
  return entriesOf(packages).flatMap(({ name }) => {
    if (name.endsWith('.pth')) return readText(join(packages, name)).split(/\r?\n/);
    const mapped = FINDER.test(name) ? [...readText(join(packages, name)).matchAll(MAPPED)] : [];
    return mapped.map(
      ([, module = '', path = '']) => ancestors(path.replace(/.__init__\.py$/, ''))[module.split('.').length] ?? '',
    );
  });
}
