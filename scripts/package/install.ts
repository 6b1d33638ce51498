import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageRoot } from '../../src/system/installation.ts';

export interface Installation {
  /** The installed package's folder. */
  root: string;
  /** The script that `keepgreen` stands for. */
  program: string;
  /** The folder to put on PATH. */
  bin: string;
  remove(): void;
}

/** Packs the current build and installs it as a user would. Outside the checkout, it cannot borrow our node_modules. */
export function installPackage(): Installation {
  const prefix = realpathSync(mkdtempSync(join(tmpdir(), 'keepgreen-install-')));
  const npm = (...args: string[]): void => void execFileSync('npm', [...args, '--silent'], { cwd: packageRoot });
  npm('pack', '--ignore-scripts', '--pack-destination', prefix);
  const tarballs = readdirSync(prefix).map((name) => join(prefix, name));
  npm('install', '--global', '--offline', '--no-audit', '--prefix', prefix, ...tarballs);
  const root = join(prefix, 'lib', 'node_modules', 'keepgreen');
  return {
    root,
    program: join(root, 'dist', 'keepgreen.cjs'),
    bin: join(prefix, 'bin'),
    remove: () => rmSync(prefix, { recursive: true, force: true }),
  };
}
