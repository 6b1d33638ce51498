import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Environment } from './process.ts';

/** Stored formats that change shape get a new folder, and a step in workspace/state/migration.ts. */
const FORMAT = 'v2';

export function stateFolder(env: Environment): string {
  const platformFolder = env.XDG_STATE_HOME || env.LOCALAPPDATA || join(env.HOME || homedir(), '.local', 'state');
  return resolve(env.KEEPGREEN_HOME || join(platformFolder, 'keepgreen'), FORMAT);
}

export function homeFolder(env: Environment): string {
  return env.HOME || env.USERPROFILE || homedir();
}
