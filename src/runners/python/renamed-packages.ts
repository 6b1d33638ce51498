import { join } from 'node:path';
import type { ProjectView } from '../runner.ts';
import { iniSection, readPyproject } from './manifest.ts';

type Mapping = [name: string, folder: string];

const ENTRY = /([\w.]+)["']?\s*[:=]\s*["']?([\w./-]+)/g;

/** Whether a package is installed under a name that its folder does not have, so that imports do not lead to its files. */
export function renamesPackages(dir: string, view: ProjectView): boolean {
  return mappingsIn(dir, view).some(
    ([name, folder]) => name !== '' && !`/${folder}`.replace(/\/$/, '').endsWith(`/${name.replaceAll('.', '/')}`),
  );
}

function mappingsIn(dir: string, view: ProjectView): Mapping[] {
  const { setuptools, hatch } = readPyproject(dir, view).tool ?? {};
  const inScript = /package_dir["']?\s*[=:]\s*(\{[^}]*|dict\([^)]*)/.exec(view.read(join(dir, 'setup.py')) ?? '')?.[1];
  const inSettings = iniSection(view.read(join(dir, 'setup.cfg')), 'options')?.package_dir;
  const rewritten = { ...hatch?.build?.sources, ...hatch?.build?.targets?.wheel?.sources };
  return [
    ...Object.entries(setuptools?.['package-dir'] ?? {}),
    ...Object.entries(rewritten).map(([folder, name]): Mapping => [name, folder]),
    ...[...`${inScript ?? ''}\n,${inSettings ?? ''}`.matchAll(ENTRY)].map(
      ([, name = '', folder = '']): Mapping => [name, folder],
    ),
  ];
}
