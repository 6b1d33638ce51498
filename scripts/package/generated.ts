// The committed files that follow from the source. `npm run generate` writes them.

import { z } from 'zod';
import { serverGroups } from '../../src/harnesses/claude-code/server/plugin.ts';
import { EXAMPLE_COMMAND, plainGroups, servedGroups } from '../../src/harnesses/claude-code/wiring.ts';
import { settingsSchema } from '../../src/workspace/settings.ts';

/** A plugin is the user's, and is loaded in every project. */
const PLUGIN_COMMAND = `node "\${CLAUDE_PLUGIN_ROOT}/.claude-plugin/launch.cjs" hook claude-code --trusted-only`;

export const GENERATED: Readonly<Record<string, object>> = {
  'keepgreen.schema.json': {
    title: 'keepgreen.json',
    ...z.toJSONSchema(settingsSchema, { io: 'input', target: 'draft-7' }),
  },
  'hooks/hooks.json': { hooks: pluginHooks() },
  'settings.example.json': { hooks: plainGroups(EXAMPLE_COMMAND) },
};

function pluginHooks(): Record<string, object[]> {
  const ofServer = serverGroups('keepgreen');
  const ofCommands = Object.entries(servedGroups(PLUGIN_COMMAND, { trustedOnly: true }));
  return Object.fromEntries(ofCommands.map(([event, groups]) => [event, [...groups, ...(ofServer[event] ?? [])]]));
}
