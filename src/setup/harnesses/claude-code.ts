import { join, resolve } from 'node:path';
import { z } from 'zod';
import { CLAUDE_CODE_HOOKS } from '../../harnesses/claude-code-events.ts';
import { quoteWord } from '../../shell/syntax.ts';
import { programPath } from '../../system/installation.ts';
import { homeFolder } from '../home.ts';
import { type HookGroup, hookSplice } from '../hook-splice.ts';
import { isPlainJson, readSetting } from '../jsonc.ts';
import { DEPENDENCY, type Scope, type Wiring } from '../wiring.ts';

const FILES: Record<Scope, string> = {
  user: 'settings.json',
  personal: 'settings.local.json',
  shared: 'settings.json',
};

export const claudeCode: Wiring = {
  name: 'claude-code',
  title: 'Claude Code',
  program: 'claude',
  projectFolder: '.claude',
  userFolder: (env) => resolve(env.CLAUDE_CONFIG_DIR || join(homeFolder(env), '.claude')),
  splice: (scope, folder) => hookSplice(join(folder, FILES[scope]), claudeCodeGroups(commandFor(scope))),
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

/** The hook that runs `command`, for each event that the gate needs. */
export function claudeCodeGroups(command: string): Record<string, HookGroup> {
  return Object.fromEntries(
    CLAUDE_CODE_HOOKS.map(({ event, matcher, timeoutSeconds }) => [
      event,
      { matcher, hooks: [{ type: 'command', command, timeout: timeoutSeconds }] },
    ]),
  );
}

function commandFor(scope: Scope): string {
  if (scope === 'shared') return `node "$CLAUDE_PROJECT_DIR/${DEPENDENCY}/dist/keepgreen.cjs" hook claude-code`;
  // The harness's PATH may have no Node, or the old one that some project asks for.
  const command = `${quoteWord(process.execPath)} ${quoteWord(programPath)} hook claude-code`;
  return scope === 'user' ? `${command} --trusted-only` : command;
}
