import { digest } from '../../system/digest.ts';
import { attempt } from '../../system/errors.ts';
import { modifiedAt } from '../../system/files.ts';
import type { Environment } from '../../system/process.ts';

/** Variables that differ from call to call, and mean nothing to a test. */
export const VOLATILE = /^(_|PWD|OLDPWD|SHLVL|KEEPGREEN_.*|CLAUDE.*)$/;

/**
 * A digest of what a result depends on outside the tree. Lock files are in the tree. Installed packages are not, but an
 * install touches one of `installStamps`.
 */
export function environmentDigest(env: Environment, installStamps: readonly string[] = []): string {
  const variables = Object.entries(env).filter(([name]) => !VOLATILE.test(name));
  return digest(JSON.stringify([variables.sort(), installStamps.map((path) => attempt(() => modifiedAt(path)))]));
}
