// Releases of the test tools, each installed once into .tools/releases. A failed install throws.

import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { userEnv } from '../support/project.ts';

export const OLDEST_NODE = 20;
export const NEWEST_NODE = 26;

/** A PATH on which `node` is that major. */
export function pathWithNode(major) {
  const name = `node-${process.platform === 'darwin' && process.arch === 'arm64' ? 'bin-darwin' : process.platform}-${process.arch}`;
  return join(npmRelease(`${name}@${major}`), name, 'bin') + delimiter + userEnv.PATH;
}

/** A node_modules folder that holds `spec`, such as `jest@27`, and its companions. */
export function npmRelease(spec, ...companions) {
  const dir = installOnce([spec, ...companions].join('+'), (prefix) => {
    // npm leaves out the native builds of a package that does not support the Node which it runs on.
    const env = spec.startsWith('node-') ? userEnv : { ...userEnv, PATH: pathWithNode(NEWEST_NODE) };
    execFileSync(
      'npm',
      ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--prefix', prefix, spec, ...companions],
      { env },
    );
  });
  return join(dir, 'node_modules');
}

/** A virtual environment that holds that major of pytest. */
export function pytestRelease(major) {
  return installOnce(`pytest@${major}`, (venv) => {
    execFileSync('python3', ['-m', 'venv', venv]);
    execFileSync(join(venv, 'bin', 'python'), ['-m', 'pip', 'install', '--quiet', `pytest==${major}.*`]);
  });
}

function installOnce(name, install) {
  mkdirSync('.tools/releases', { recursive: true });
  const dir = join(realpathSync('.tools/releases'), name);
  const receipt = join(dir, '.installed');
  if (existsSync(receipt)) return dir;
  rmSync(dir, { recursive: true, force: true });
  install(dir);
  writeFileSync(receipt, '');
  return dir;
}
