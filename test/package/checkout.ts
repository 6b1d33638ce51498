import * as fs from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import { registryEnv } from '../support/project.ts';
import { NEWEST_NODE, npmRelease, pathWithNode } from '../versions/releases.ts';

/** Copies the tracked files as they are now. Packages are built there, since other tests are using our own dist/. */
export async function copyCheckout(target) {
  const { stdout } = await execa('git', ['ls-files', '-z', '--', ':!test', ':!bench']);
  for (const name of [...stdout.split('\0').filter(fs.existsSync), 'test/tools/package.json']) {
    fs.mkdirSync(dirname(join(target, name)), { recursive: true });
    fs.copyFileSync(name, join(target, name));
  }
}

export function npm(cwd, ...args) {
  return execa('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], {
    cwd,
    env: registryEnv,
    extendEnv: false,
  });
}

/** Runs a shell command with a release of a package manager, such as `npm@12`, and a Node that it supports. */
export function runWith(manager, command, cwd, env = {}) {
  const PATH = join(npmRelease(manager), '.bin') + delimiter + pathWithNode(NEWEST_NODE);
  const quiet = { npm_config_audit: 'false', npm_config_fund: 'false', npm_config_prefer_offline: 'true' };
  return execa('bash', ['-ec', command], { cwd, env: { ...registryEnv, ...quiet, ...env, PATH }, extendEnv: false });
}

/** Runs an installed keepgreen in `project`. */
export function runInstalled(program, project, args, input = '') {
  return execa(program, args, { cwd: project.root, env: project.env, extendEnv: false, input, reject: false });
}
