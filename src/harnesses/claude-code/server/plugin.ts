// The plugin that brings the hook server. Claude Code loads any plugin in the `skills` of a settings folder. The server's
// hooks are in it too, so they go wherever it goes, and Copilot CLI, which reads the settings, never meets them.

import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { attempt } from '../../../system/errors.ts';
import { hookServerPath } from '../../../system/installation.ts';
import { DEPENDENCY, type Scope, type Splice } from '../../harness.ts';
import { HOOK_TIMEOUT_SECONDS } from '../../shared/hook-splice.ts';
import { STEP_SUBSCRIPTIONS } from '../event.ts';
import { HOOK_INPUT, HOOK_TOOL } from './tool.ts';

const NAME = 'keepgreen-hooks';
const APPROVAL =
  'It will ask once about the MCP server "hooks". With it each step is quicker, and without it keepgreen works too.';

/** By event, the hooks that call the server `hooks` of the plugin with this name. */
export function serverGroups(plugin: string): Record<string, object[]> {
  const server = `plugin:${plugin}:hooks`;
  const hooks = [{ type: 'mcp_tool', server, tool: HOOK_TOOL, input: HOOK_INPUT, timeout: HOOK_TIMEOUT_SECONDS }];
  return Object.fromEntries(STEP_SUBSCRIPTIONS.map(({ event, matcher }) => [event, [{ matcher, hooks }]]));
}

/** The whole file is ours. */
export function pluginSplice(scope: Scope, folder: string): Splice {
  const manifest = `${JSON.stringify(manifestFor(scope), null, 2)}\n`;
  const parse = (text: string): unknown => attempt((): unknown => JSON.parse(text));
  return {
    path: join(folder, 'skills', NAME, '.claude-plugin', 'plugin.json'),
    summary: "keepgreen's hook server",
    notice: scope === 'user' ? undefined : APPROVAL,
    stateIn(text) {
      if (text === '') return 'absent';
      // A project's formatter may have been at it.
      return isDeepStrictEqual(parse(text), parse(manifest)) ? 'current' : 'stale';
    },
    callsDependency: (text) => text.includes(`}/${DEPENDENCY}/`),
    addTo: () => manifest,
    removeFrom: () => '',
  };
}

function manifestFor(scope: Scope): object {
  const server =
    scope === 'shared'
      ? { command: 'node', args: [`\${CLAUDE_PROJECT_DIR}/${DEPENDENCY}/dist/hook-server.cjs`] }
      : { command: process.execPath, args: [hookServerPath, ...(scope === 'user' ? ['--trusted-only'] : [])] };
  return {
    name: NAME,
    description: "Answers keepgreen's hooks without starting Node for each. keepgreen uninstall takes it out.",
    mcpServers: { hooks: server },
    hooks: serverGroups(NAME),
  };
}
