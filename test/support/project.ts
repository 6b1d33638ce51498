import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { inject, onTestFinished } from 'vitest';

/** The environment of a user's shell: without what vitest and npm set for this process. */
export const userEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(VITEST|npm_|NODE_ENV$|NODE_TEST|TEST$|CI$|KEEPGREEN)/.test(name)),
);

/** The same for a program that reaches a package registry. */
export const registryEnv = { ...userEnv, NODE_EXTRA_CA_CERTS: inject('certificates') };

/** A folder that is removed when the test ends. */
export function temporaryFolder() {
  const dir = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'kg-')));
  onTestFinished(() => fs.rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
  return dir;
}

/** Lays `files` out in a throwaway folder. With a package.json, it can use our own vitest, jest and mocha. */
export function createProject(files, { folder = 'shop' } = {}) {
  const base = temporaryFolder();
  const root = join(base, folder);
  const path = (name) => resolve(root, name);
  const write = (name, content) => {
    fs.mkdirSync(dirname(path(name)), { recursive: true });
    fs.writeFileSync(path(name), content);
  };
  const read = (name, encoding = 'utf8') => fs.readFileSync(path(name), encoding);
  fs.mkdirSync(root, { recursive: true });
  for (const [name, content] of Object.entries(files)) write(name, content);
  if ('package.json' in files) fs.symlinkSync(resolve('node_modules'), path('node_modules'));
  return {
    root,
    path,
    read,
    write,
    outside: (name) => join(base, name),
    exists: (name) => fs.existsSync(path(name)),
    replace: (name, from, to) =>
      write(
        name,
        read(name).replace(from, () => to),
      ),
  };
}
