// Adds the workspace test/tools to node_modules. `.npmrc` leaves it out, so that an install from git stays small.

import { existsSync } from 'node:fs';
import { execa } from 'execa';

const EVERYTHING = ['--workspaces', '--include-workspace-root', '--include=dev'];

if (!existsSync('node_modules/vitest'))
  await execa('npm', ['install', ...EVERYTHING, '--no-save', '--ignore-scripts'], { stdio: 'inherit' });
