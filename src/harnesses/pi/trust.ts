// Since 0.79, pi loads a project's extensions only if the user trusts the project in pi.

import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { ancestors } from '../../system/paths.ts';
import type { Environment } from '../../system/process.ts';
import type { TrustQuestion } from '../harness.ts';
import { readSetting } from '../shared/jsonc.ts';

const FIRST_VERSION_WITH_TRUST = '0.79';
const PACKAGE_NAME = /\/pi-coding-agent$/;

export function lacksTrust({ root, userFolder, env, hasCalled }: TrustQuestion): boolean {
  const nearestDecision = ancestors(root)
    .map((dir) => readSetting(join(userFolder, 'trust.json'), dir))
    .find((decision) => typeof decision === 'boolean');
  if (nearestDecision ?? readSetting(join(userFolder, 'settings.json'), 'defaultProjectTrust') === 'always')
    return false;
  const version = versionOnPath(env);
  if (version === undefined) return nearestDecision === false || !hasCalled;
  return version.localeCompare(FIRST_VERSION_WITH_TRUST, 'en', { numeric: true }) >= 0;
}

/** Unknown where `pi` is no link into its package, as behind a version manager. */
function versionOnPath({ PATH = '' }: Environment): string | undefined {
  const program = PATH.split(delimiter)
    .map((dir) => join(dir, 'pi'))
    .find(existsSync);
  const manifest = (program ? ancestors(dirname(realpathSync(program))) : [])
    .map((dir) => join(dir, 'package.json'))
    .find((file) => PACKAGE_NAME.test(String(readSetting(file, 'name'))));
  return manifest && String(readSetting(manifest, 'version'));
}
