import { join, resolve } from 'node:path';
import type { Wiring } from '../harness.ts';
import { homeFolder } from '../shared/home.ts';
import { loaderSplice } from '../shared/loader.ts';

export const openCode: Wiring = {
  name: 'opencode',
  title: 'OpenCode',
  program: 'opencode',
  projectFolder: '.opencode',
  userFolder: (env) => resolve(env.XDG_CONFIG_HOME || join(homeFolder(env), '.config'), 'opencode'),
  splice: (scope, folder) =>
    loaderSplice(scope, {
      path: join(folder, 'plugins', 'keepgreen.js'),
      summary: "keepgreen's plugin",
      module: 'dist/hooks/opencode.js',
      name: scope === 'user' ? 'gateTrustedOnly' : 'gate',
    }),
  hasPlugin: () => false,
};
