import { join, resolve } from 'node:path';
import { z } from 'zod';
import { homeFolder } from '../../system/state-folder.ts';
import type { Harness, Scope } from '../harness.ts';
import { type HookGroups, hookCommand, hookGroups, hookSplice, inScope } from '../shared/hook-splice.ts';
import { isPlainJson, readSetting } from '../shared/jsonc.ts';
import { CLAUDE_CODE_SUBSCRIPTIONS } from './event.ts';
import { answerClaudeCode } from './hook.ts';

/** The command in settings.example.json. It takes whichever keepgreen the project or the PATH has. */
export const EXAMPLE_COMMAND = 'PATH="$CLAUDE_PROJECT_DIR/node_modules/.bin:$PATH" keepgreen hook claude-code';

const FILES: Record<Scope, string> = {
  user: 'settings.json',
  personal: 'settings.local.json',
  shared: 'settings.json',
};

export const claudeCode: Harness = {
  name: 'claude-code',
  title: 'Claude Code',
  program: 'claude',
  projectFolder: '.claude',
  userFolder: (env) => resolve(env.CLAUDE_CONFIG_DIR || join(homeFolder(env), '.claude')),
  answer: answerClaudeCode,
  splice: (scope, folder) =>
    hookSplice(
      join(folder, FILES[scope]),
      claudeCodeGroups(hookCommand('claude-code', scope, '$CLAUDE_PROJECT_DIR')),
      claudeCodeGroups(inScope(EXAMPLE_COMMAND, scope)),
    ),
  hasPlugin(userFolder) {
    const plugins = z.record(z.string(), z.unknown()).catch({});
    return Object.entries(plugins.parse(readSetting(join(userFolder, FILES.user), 'enabledPlugins'))).some(
      ([id, isEnabled]) => id.startsWith('keepgreen@') && isEnabled,
    );
  },
  hindrance(file, { holdsWiring }) {
    if (readSetting(file, 'disableAllHooks') === true) return `take "disableAllHooks" out of ${file}`;
    if (holdsWiring && !isPlainJson(file))
      return `take the comments and trailing commas out of ${file}, or Claude Code does not load it`;
    return undefined;
  },
};

export function claudeCodeGroups(command: string): HookGroups {
  return hookGroups(CLAUDE_CODE_SUBSCRIPTIONS, command, 'seconds');
}
