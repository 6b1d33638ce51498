// Releases of the test tools, each installed once into .tools/releases. A failed install throws.

import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, realpathSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { registryEnv, userEnv } from '../support/project.ts';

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
    const env = spec.startsWith('node-') ? registryEnv : { ...registryEnv, PATH: pathWithNode(NEWEST_NODE) };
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

/** Test files run side by side, so each installs into a folder of its own, and the first to finish gives it the name. */
function installOnce(name, install) {
  mkdirSync('.tools/releases', { recursive: true });
  const link = join(realpathSync('.tools/releases'), name);
  if (!existsSync(link)) {
    const dir = mkdtempSync(`${link}-`);
    install(dir);
    if (!existsSync(link)) symlinkSync(dir, link);
  }
  return realpathSync(link);
}
