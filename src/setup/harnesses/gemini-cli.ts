import { join } from 'node:path';
import { GEMINI_CLI_SUBSCRIPTIONS } from '../../harnesses/gemini-cli/subscriptions.ts';
import { homeFolder } from '../home.ts';
import { hookSplice } from '../hook-splice.ts';
import type { Wiring } from '../wiring.ts';
import { hookCommand, hookGroups } from './hook-command.ts';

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
