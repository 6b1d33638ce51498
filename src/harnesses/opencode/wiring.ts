import { join, resolve } from 'node:path';
import { homeFolder } from '../../system/state-folder.ts';
import type { Harness } from '../harness.ts';
import { loaderSplice } from '../shared/line-splice.ts';
import { answerOpenCode } from './hook.ts';

export const openCode: Harness = {
  name: 'opencode',
  title: 'OpenCode',
  program: 'opencode',
  projectFolder: '.opencode',
  userFolder: (env) => resolve(env.XDG_CONFIG_HOME || join(homeFolder(env), '.config'), 'opencode'),
  answer: answerOpenCode,
  splice: (scope, folder) =>
    loaderSplice(scope, {
      path: join(folder, 'plugins', 'keepgreen.js'),
      summary: "keepgreen's plugin",
      module: 'dist/hooks/opencode.js',
      name: scope === 'user' ? 'gateTrustedOnly' : 'gate',
    }),
};
