import { join, resolve } from 'node:path';
import { z } from 'zod';
import { packageRoot } from '../../system/installation.ts';
import { homeFolder } from '../home.ts';
import { readSetting } from '../jsonc.ts';
import { lineSplice } from '../line-splice.ts';
import { DEPENDENCY, type Scope, type Wiring } from '../wiring.ts';

const EXTENSION = 'dist/hooks/gate.js';

const packagesSchema = z.array(z.string().or(z.object({ source: z.string() }).transform(({ source }) => source)));

export const pi: Wiring = {
  name: 'pi',
  title: 'pi',
  program: 'pi',
  projectFolder: '.pi',
  userFolder: (env) => resolve(env.PI_CODING_AGENT_DIR || join(homeFolder(env), '.pi', 'agent')),
  splice: (scope, folder) =>
    lineSplice({
      path: join(folder, 'extensions', 'keepgreen.js'),
      summary: "keepgreen's extension",
      mark: '// Added by keepgreen init. keepgreen uninstall takes it out.',
      line: loaderFor(scope),
    }),
  hasPlugin: (userFolder) =>
    packagesSchema
      .catch([])
      .parse(readSetting(join(userFolder, 'settings.json'), 'packages'))
      .some((source) => /\bkeepgreen(\.git)?(@[^/]*)?\/?$/.test(source) || resolve(userFolder, source) === packageRoot),
};

/** The extension sees for itself when it is loaded from the user's folder, and then asks for trust. */
function loaderFor(scope: Scope): string {
  const from = scope === 'shared' ? `../../${DEPENDENCY}/${EXTENSION}` : join(packageRoot, EXTENSION);
  return `export { default } from ${JSON.stringify(from)};`;
}
