import { join, resolve } from 'node:path';
import { homeFolder } from '../../system/state-folder.ts';
import type { Harness } from '../harness.ts';
import { hookCommand, hookGroups, hookSplice, type Subscription } from '../shared/hook-splice.ts';
import { answerCodex } from './hook.ts';

/** Hooks run where Codex was started, which may be below the root. */
const PROJECT_ROOT = '$(git rev-parse --show-toplevel 2>/dev/null || pwd)';

const WRITING_TOOLS = '^(apply_patch|Bash)$';

/** The events that Codex CLI must send to `keepgreen hook codex`. */
const SUBSCRIPTIONS: readonly Subscription[] = [
  { event: 'SessionStart' },
  { event: 'PreToolUse', matcher: WRITING_TOOLS },
  { event: 'PostToolUse', matcher: WRITING_TOOLS },
  { event: 'Stop' },
];

export const codex: Harness = {
  name: 'codex',
  title: 'Codex CLI',
  program: 'codex',
  projectFolder: '.codex',
  userFolder: (env) => resolve(env.CODEX_HOME || join(homeFolder(env), '.codex')),
  answer: answerCodex,
  splice: (scope, folder) =>
    hookSplice(
      join(folder, 'hooks.json'),
      hookGroups(SUBSCRIPTIONS, hookCommand('codex', scope, PROJECT_ROOT), 'seconds'),
    ),
};
