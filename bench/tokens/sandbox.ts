import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import { packageRoot } from '../../src/system/installation.ts';
import type { Environment } from '../../src/system/process.ts';
import { installedProgram } from '../installed.ts';

export interface Sandbox {
  root: string;
  env: Environment;
}

/** Runs `work` on a throwaway project that `fill` lays out, with an installed `keepgreen` on the PATH and a state of its own. */
export async function inSandbox(
  fill: (root: string) => void,
  work: (sandbox: Sandbox) => Promise<void>,
): Promise<void> {
  const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'kg-')));
  const [root, bin] = [join(base, 'shop'), join(base, 'bin')];
  const inherited = Object.entries(process.env).filter(([name]) => !/^(npm_|KEEPGREEN|FORCE_COLOR)/.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    PATH: [bin, join(root, 'node_modules', '.bin'), process.env.PATH].join(delimiter),
    KEEPGREEN_HOME: join(base, 'state'),
    // Python trusts its bytecode when an edit keeps the size and falls in the same second.
    PYTHONDONTWRITEBYTECODE: '1',
  };
  try {
    fs.mkdirSync(bin);
    fs.symlinkSync(installedProgram(), join(bin, 'keepgreen'));
    fill(root);
    await work({ root, env });
  } finally {
    await execa(installedProgram(), ['daemon', 'stop'], { cwd: root, env, extendEnv: false, reject: false });
    fs.rmSync(base, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** A JavaScript project borrows our own vitest, jest and mocha. */
export function writeFiles(root: string, files: Record<string, string>): void {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(root, name)), { recursive: true });
    fs.writeFileSync(join(root, name), content);
  }
  if ('package.json' in files) fs.symlinkSync(join(packageRoot, 'node_modules'), join(root, 'node_modules'));
}
