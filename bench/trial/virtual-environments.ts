import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';

const NAMING_THE_PROJECT = ['bin/*', 'lib/*/site-packages/{*.pth,*.egg-link,__editable__*.py,_editable_*.py}'];

/** Python's environments name the project by its absolute path, so those of a copy would test the original's code. */
export function repointVirtualEnvironments(copy: string, untracked: readonly string[], original: string): void {
  const environments = untracked.map((path) => join(copy, path, 'pyvenv.cfg')).filter((file) => existsSync(file));
  const mention = new RegExp(`${original.replace(/\W/g, '\\$&')}(?![\\w.+-])`, 'g');
  for (const cwd of environments.map(dirname)) {
    for (const file of globSync(NAMING_THE_PROJECT, { cwd, absolute: true, followSymbolicLinks: false })) {
      const text = readFileSync(file, 'utf8');
      const repointed = text.replace(mention, () => copy);
      if (repointed !== text && !text.includes('\0')) writeFileSync(file, repointed);
    }
  }
}
