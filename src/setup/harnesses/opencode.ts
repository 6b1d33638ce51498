import { join, resolve } from 'node:path';
import { packageRoot } from '../../system/installation.ts';
import { homeFolder } from '../home.ts';
import { lineSplice } from '../line-splice.ts';
import { DEPENDENCY, type Scope, type Wiring } from '../wiring.ts';

const PLUGIN = 'dist/hooks/opencode.js';

export const openCode: Wiring = {
  name: 'opencode',
  title: 'OpenCode',
  program: 'opencode',
  projectFolder: '.opencode',
  userFolder: (env) => resolve(env.XDG_CONFIG_HOME || join(homeFolder(env), '.config'), 'opencode'),
  splice: (scope, folder) =>
    lineSplice({
      path: join(folder, 'plugins', 'keepgreen.js'),
      summary: "keepgreen's plugin",
      mark: '// Added by keepgreen init. keepgreen uninstall takes it out.',
      line: loaderFor(scope),
    }),
  hasPlugin: () => false,
};

function loaderFor(scope: Scope): string {
  const from = scope === 'shared' ? `../../${DEPENDENCY}/${PLUGIN}` : join(packageRoot, PLUGIN);
  return `export { ${scope === 'user' ? 'gateTrustedOnly' : 'gate'} } from ${JSON.stringify(from)};`;
}
