import { homedir } from 'node:os';
import type { Environment } from '../../system/process.ts';

export function homeFolder(env: Environment): string {
  return env.HOME || env.USERPROFILE || homedir();
}
