import { join } from 'node:path';
import { z } from 'zod';
import type { Harness, Scope } from '../harness.ts';
import { dependencyIn, hookCommand, inScope } from '../shared/hook-command.ts';
import { HOOK_TIMEOUT_SECONDS, type HookGroups, hookGroups, hookSplice } from '../shared/hook-splice.ts';
import { isPlainJson, readSetting } from '../shared/jsonc.ts';
import { CLAUDE_CODE_SUBSCRIPTIONS, STEP_SUBSCRIPTIONS } from './event.ts';
import { answerClaudeCode } from './hook.ts';
import { claudeSandbox } from './sandbox.ts';
import { unlessServed, type Wiring } from './server/handover.ts';
import { pluginSplice } from './server/plugin.ts';
import { claudeFolder } from './settings.ts';
import { statusLine } from './status-line.ts';

/** The command in settings.example.json. It takes whichever keepgreen the project or the PATH has. */
export const EXAMPLE_COMMAND = 'PATH="$CLAUDE_PROJECT_DIR/node_modules/.bin:$PATH" keepgreen hook claude-code';

/** Claude Code fills in this spelling for PowerShell too, where the one without braces is empty. */
const PROJECT_ROOT = `\${CLAUDE_PROJECT_DIR}`;

const LATE_STOP_SECONDS = 3600;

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
  userFolder: claudeFolder,
  answer: answerClaudeCode,
  sharesWiringWithWorktrees: true,
  splice(scope, folder) {
    const command = hookCommand('claude-code', scope, dependencyIn(PROJECT_ROOT));
    return hookSplice(
      join(folder, FILES[scope]),
      hasServer(scope) ? servedGroups(command, { trustedOnly: scope === 'user' }) : commandGroups(command),
      { example: plainGroups(inScope(EXAMPLE_COMMAND, scope)) },
    );
  },
  furtherSplices: (scope, folder) => (hasServer(scope) ? [pluginSplice(scope, folder)] : []),
  statusLine,
  sandboxIn: (cwd, env) => claudeSandbox({ cwd, env }),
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

/** One command for every event, so that the person waits for the whole stop. */
export function plainGroups(command: string): HookGroups {
  return hookGroups(CLAUDE_CODE_SUBSCRIPTIONS, command, 'seconds');
}

/** The command hooks beside a hook server. */
export function servedGroups(command: string, wiring: Wiring): HookGroups {
  return {
    ...commandGroups(command),
    ...hookGroups([{ event: 'SessionStart' }], `${command} --with-server`, 'seconds'),
    ...hookGroups(STEP_SUBSCRIPTIONS, unlessServed(command, wiring), 'seconds'),
  };
}

/** No server takes over on Windows, but what a team commits is the same on every machine. */
function hasServer(scope: Scope): boolean {
  return scope === 'shared' || process.platform !== 'win32';
}

function commandGroups(command: string): HookGroups {
  const hook = { type: 'command', timeout: HOOK_TIMEOUT_SECONDS } as const;
  return {
    ...plainGroups(command),
    Stop: [
      { hooks: [{ ...hook, command: `${command} --stop=wait` }] },
      { hooks: [{ ...hook, command: `${command} --stop=wake`, timeout: LATE_STOP_SECONDS, asyncRewake: true }] },
    ],
  };
}
