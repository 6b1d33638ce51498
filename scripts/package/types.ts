// The package has no dependencies, so the library's types may reach no module that names zod's or Node's.

import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { execaSync } from 'execa';
import { isWithin } from '../../src/system/paths.ts';

/** Fills `folder` with tsc's declarations of src/index.ts and of the modules that those import. */
export function writePublicTypes(folder: string): void {
  const all = realpathSync(mkdtempSync(join(tmpdir(), 'keepgreen-types-')));
  try {
    tsc('src/index.ts', '--noCheck', '--declaration', '--emitDeclarationOnly', '--rootDir', 'src', '--outDir', all);
    // No package can be found from there, so this fails if the types need one.
    const reached = tsc(join(all, 'index.d.ts'), '--noEmit', '--listFiles').filter((path) => isWithin(all, path));
    rmSync(folder, { recursive: true, force: true });
    for (const path of reached) cpSync(path, join(folder, relative(all, path)));
  } finally {
    rmSync(all, { recursive: true });
  }
}

function tsc(...args: string[]): string[] {
  const settings = ['--ignoreConfig', '--strict', '--module', 'preserve', '--target', 'es2023'];
  return execaSync('tsc', [...settings, ...args], { preferLocal: true, lines: true }).stdout;
}
