// `npm install --global git+URL` runs a second npm in a temporary clone, which inherits --global and so links the clone
// into the global folder. The first npm then unpacks through that link and deletes the clone. A folder stays.

import { lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

const clone = realpathSync('.');
const prefix = process.env.npm_config_global_prefix ?? '';
const target = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'keepgreen');
const isLinked = lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink() && realpathSync(target) === clone;

// The link that `npm link` makes to someone's own clone is meant to stay.
if (isLinked && basename(clone).startsWith('git-clone')) {
  unlinkSync(target);
  mkdirSync(target);
}
