import { lstatSync } from 'node:fs';
import { basename, join } from 'node:path';
import { digest } from '../../system/digest.ts';
import { ifPresent } from '../../system/errors.ts';
import type { Environment } from '../../system/process.ts';
import { environmentsIn } from '../python/environments.ts';
import { entriesOf } from './folders.ts';

/** These differ from call to call, and mean nothing to a test. */
const VOLATILE = /^(_|PWD|OLDPWD|SHLVL|KEEPGREEN_.*|CLAUDE.*)$/;

/**
 * A digest of what a result depends on outside the tree. Lock files are in the tree. Installed packages are not, but an
 * install touches their folder.
 */
export function environmentDigest(root: string, env: Environment): string {
  const pythons = environmentsIn(root).flatMap((venv) =>
    entriesOf(join(venv, 'lib')).map(({ name }) => join(basename(venv), 'lib', name, 'site-packages')),
  );
  const installs = ['node_modules/.package-lock.json', 'node_modules/.modules.yaml', 'node_modules/.bin', ...pythons];
  const times = installs.map(
    (path) => ifPresent(() => lstatSync(join(root, path), { throwIfNoEntry: false }))?.mtimeMs,
  );
  const variables = Object.entries(env).filter(([name]) => !VOLATILE.test(name));
  return digest(JSON.stringify([variables.sort(), times]));
}
