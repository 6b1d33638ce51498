// Claude Code's sandbox holds the agent's shell, which then cannot write our state. It does not hold hooks.

import { join, resolve } from 'node:path';
import { z } from 'zod';
import { attempt } from '../../system/errors.ts';
import type { Environment } from '../../system/process.ts';
import { homeFolder } from '../../system/state-folder.ts';
import { readSetting } from '../shared/jsonc.ts';

const MANAGED_SETTINGS =
  process.platform === 'darwin'
    ? '/Library/Application Support/ClaudeCode/managed-settings.json'
    : '/etc/claude-code/managed-settings.json';

const sandboxSchema = z.object({ enabled: z.boolean() });

export function claudeFolder(env: Environment): string {
  return resolve(env.CLAUDE_CONFIG_DIR || join(homeFolder(env), '.claude'));
}

export function isSandboxed(projectRoot: string, env: Environment): boolean {
  const strongestFirst = [
    MANAGED_SETTINGS,
    join(projectRoot, '.claude', 'settings.local.json'),
    join(projectRoot, '.claude', 'settings.json'),
    join(claudeFolder(env), 'settings.json'),
  ];
  for (const file of strongestFirst) {
    const sandbox = attempt(() => readSetting(file, 'sandbox'));
    const isEnabled = sandbox === undefined ? undefined : sandboxSchema.safeParse(sandbox).data?.enabled;
    if (isEnabled !== undefined) return isEnabled;
  }
  return false;
}
