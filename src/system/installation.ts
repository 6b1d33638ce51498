import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The folder of keepgreen's own package, whether this code runs from source or from the bundle. */
export const packageRoot: string = findPackageRoot(dirname(import.meta.filename ?? fileURLToPath(import.meta.url)));

/** The script that `keepgreen` stands for. */
export const programPath: string = join(packageRoot, 'dist', 'keepgreen.cjs');

export const hookServerPath: string = join(packageRoot, 'dist', 'hook-server.cjs');

export const daemonPath: string = join(packageRoot, 'dist', 'daemon.js');

/** A built probe, such as `jest-reporter.cjs`: our code that runs inside a project's test tool. */
export function probePath(name: string): string {
  return join(packageRoot, 'dist', 'probes', name);
}

export function grammarPath(name: string): string {
  return join(packageRoot, 'dist', 'grammars', `${name}.wasm`);
}

export function installedVersion(): string {
  return (JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8')) as { version: string }).version;
}

function findPackageRoot(dir: string): string {
  return existsSync(join(dir, 'package.json')) || dir === dirname(dir) ? dir : findPackageRoot(dirname(dir));
}
