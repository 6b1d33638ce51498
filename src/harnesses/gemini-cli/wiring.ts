import { join } from 'node:path';
import type { Wiring } from '../harness.ts';
import { homeFolder } from '../shared/home.ts';
import { hookCommand, hookGroups } from '../shared/hook-command.ts';
import { hookSplice } from '../shared/hook-splice.ts';
import { GEMINI_CLI_SUBSCRIPTIONS } from './subscriptions.ts';

export const geminiCli: Wiring = {
  name: 'gemini-cli',
  title: 'Gemini CLI',
  program: 'gemini',
  projectFolder: '.gemini',
  userFolder: (env) => join(env.GEMINI_CLI_HOME || homeFolder(env), '.gemini'),
  splice(scope, folder) {
    // It reads a project's settings only from the folder that it runs in.
    const command = hookCommand('gemini-cli', scope, '.');
    return hookSplice(join(folder, 'settings.json'), hookGroups(GEMINI_CLI_SUBSCRIPTIONS, command, 'milliseconds'));
  },
  hasPlugin: () => false,
};
