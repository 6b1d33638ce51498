import { join, resolve } from 'node:path';
import { z } from 'zod';
import { packageRoot } from '../../system/installation.ts';
import { homeFolder } from '../../system/state-folder.ts';
import type { Harness } from '../harness.ts';
import { readSetting } from '../shared/jsonc.ts';
import { loaderSplice } from '../shared/line-splice.ts';
import { lacksTrust } from './trust.ts';

const packagesSchema = z.array(z.string().or(z.object({ source: z.string() }).transform(({ source }) => source)));

export const pi: Harness = {
  name: 'pi',
  title: 'pi',
  program: 'pi',
  projectFolder: '.pi',
  userFolder: (env) => resolve(env.PI_CODING_AGENT_DIR || join(homeFolder(env), '.pi', 'agent')),
  splice: (scope, folder) =>
    loaderSplice(scope, {
      path: join(folder, 'extensions', 'keepgreen.js'),
      summary: "keepgreen's extension",
      module: 'dist/hooks/gate.js',
      // The extension sees for itself when it is loaded from the user's folder, and then asks for trust.
      name: 'default',
    }),
  trust: {
    advice: 'trust this project in pi: type /trust there, or start it with --approve each time',
    isLacking: lacksTrust,
  },
  hasPlugin: (userFolder) =>
    packagesSchema
      .catch([])
      .parse(readSetting(join(userFolder, 'settings.json'), 'packages'))
      .some((source) => /\bkeepgreen(\.git)?(@[^/]*)?\/?$/.test(source) || resolve(userFolder, source) === packageRoot),
};
