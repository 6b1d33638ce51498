import { join, resolve } from 'node:path';
import type { Wiring } from '../harness.ts';
import { homeFolder } from '../shared/home.ts';
import { hookCommand, hookGroups } from '../shared/hook-command.ts';
import { hookSplice } from '../shared/hook-splice.ts';
import { CODEX_SUBSCRIPTIONS } from './subscriptions.ts';

/** Hooks run where Codex was started, which may be below the root. */
const PROJECT_ROOT = '$(git rev-parse --show-toplevel 2>/dev/null || pwd)';

export const codex: Wiring = {
  name: 'codex',
  title: 'Codex CLI',
  program: 'codex',
  projectFolder: '.codex',
  userFolder: (env) => resolve(env.CODEX_HOME || join(homeFolder(env), '.codex')),
  splice: (scope, folder) =>
    hookSplice(
      join(folder, 'hooks.json'),
      hookGroups(CODEX_SUBSCRIPTIONS, hookCommand('codex', scope, PROJECT_ROOT), 'seconds'),
    ),
  hasPlugin: () => false,
};
