import { join, resolve } from 'node:path';
import { CODEX_SUBSCRIPTIONS } from '../../harnesses/codex/subscriptions.ts';
import { homeFolder } from '../home.ts';
import { hookSplice } from '../hook-splice.ts';
import type { Wiring } from '../wiring.ts';
import { hookCommand, hookGroups } from './hook-command.ts';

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
