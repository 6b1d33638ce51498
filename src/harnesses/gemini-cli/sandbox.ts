// Gemini CLI's `--sandbox` encloses its hooks too. `security.toolSandboxing` encloses only its tools.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Environment } from '../../system/process.ts';
import { type SandboxPolicy, STRICT_POLICY } from '../../system/sandbox/policy.ts';
import { homeFolder } from '../../system/state-folder.ts';
import { readSetting } from '../shared/jsonc.ts';

const securitySchema = z.object({ toolSandboxing: z.literal(true) });

export function geminiFolder(env: Environment): string {
  return join(env.GEMINI_CLI_HOME || homeFolder(env), '.gemini');
}

export function geminiSandbox(cwd: string, env: Environment): SandboxPolicy | undefined {
  const files = [
    env.GEMINI_CLI_SYSTEM_SETTINGS_PATH ?? '/etc/gemini-cli/settings.json',
    ...[join(cwd, '.gemini'), geminiFolder(env)].map((folder) => join(folder, 'settings.json')),
  ];
  if (!files.some((file) => securitySchema.safeParse(readSetting(file, 'security')).success)) return undefined;
  const readOnly = ['.gemini', '.git'].map((name) => join(cwd, name)).filter((path) => existsSync(path));
  return { ...STRICT_POLICY, writable: [cwd], readOnly, hidden: [join(cwd, '**', '.env'), join(cwd, '**', '.env.*')] };
}
