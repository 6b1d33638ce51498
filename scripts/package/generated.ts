// The committed files that follow from the source. `npm run generate` writes them.

import { z } from 'zod';
import { claudeCodeGroups, EXAMPLE_COMMAND, plainGroups } from '../../src/harnesses/claude-code/wiring.ts';
import { settingsSchema } from '../../src/workspace/settings.ts';

/** A plugin is the user's, and is loaded in every project. */
const PLUGIN_COMMAND = `node "\${CLAUDE_PLUGIN_ROOT}/.claude-plugin/launch.cjs" hook claude-code --trusted-only`;

export const GENERATED: Readonly<Record<string, object>> = {
  'keepgreen.schema.json': {
    title: 'keepgreen.json',
    ...z.toJSONSchema(settingsSchema, { io: 'input', target: 'draft-7' }),
  },
  'hooks/hooks.json': { hooks: claudeCodeGroups(PLUGIN_COMMAND) },
  'settings.example.json': { hooks: plainGroups(EXAMPLE_COMMAND) },
};
